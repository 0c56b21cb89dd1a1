from _mparith.kernels.lanes cimport vword


cdef extern from "digit_products.h" nogil:
    # With SPLIT_PRODUCTS, these add the low and the high 52 bits of the product of the operands'
    # low 52 bits. Without, `add_low` adds the whole product of their low 32 bits, and `add_high`
    # adds nothing.
    const bint SPLIT_PRODUCTS
    vword add_low(vword total, vword x, vword y)
    vword add_high(vword total, vword x, vword y)
