# What format(int(x), spec) gives, without int's limit on digits.
cdef str format_number(View x, str spec)
