"""Python's format mini-language.

Only the forms that print digits are laid out here. Characters, floats and every invalid
specification go to int, which never needs the digits for those, and so raises what it raises.
"""
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.unicode cimport Py_UNICODE_TODECIMAL
from libc.limits cimport INT_MAX
from libc.stdint cimport uint8_t

from _mparith.python cimport pace
from _mparith.python.builtins cimport (
    PyUnicode_1BYTE_DATA, PyUnicode_MAX_CHAR_VALUE, PyUnicode_New, put_character,
)


cdef dict BASES = {"": 10, "d": 10, "n": 10, "b": 2, "o": 8, "x": 16, "X": 16}
cdef int NO_MORE_GROUPS = 127  # CHAR_MAX, in a locale's list of group sizes


cdef class Spec:
    """[[fill]align][sign][z][#][0][width][separator][.precision][type]"""

    cdef str text, fill, align, sign, separator, type
    cdef bint prefixed, for_floats
    cdef Py_ssize_t position, width, precision  # a number is -1 if it overflows

    def __cinit__(self, str text) -> None:
        self.text, self.fill = text, ""
        if len(text) > 1 and text[1] in "<>=^":
            self.fill, self.position = text[:1], 1
        self.align = self.take("<>=^")
        self.sign = self.take("+- ")
        self.for_floats = self.take("z") != ""
        self.prefixed = self.take("#") != ""
        if not self.fill and self.take("0"):
            self.fill, self.align = "0", self.align or "="
        self.width = self.take_number()
        self.separator = self.take(",_")
        if self.take("."):
            self.for_floats, self.precision = True, self.take_number()
            self.take(",_")
        self.type = text[self.position:]

    cdef str take(self, str choices):
        if self.position == len(self.text) or self.text[self.position] not in choices:
            return ""
        self.position += 1
        return self.text[self.position - 1]

    cdef Py_ssize_t take_number(self) except -2:
        cdef Py_ssize_t number = 0
        cdef int digit
        while self.position < len(self.text):
            digit = Py_UNICODE_TODECIMAL(self.text[self.position])
            if digit < 0:
                break
            if number > (PY_SSIZE_T_MAX - digit) // 10:
                return -1
            number, self.position = 10 * number + digit, self.position + 1
            pace(self.position)
        return number

    cdef bint prints_digits(self) except -1:
        if self.type not in BASES or self.for_floats or self.width < 0:
            return False
        if self.type == "n":
            return not self.separator
        return self.separator != "," or BASES[self.type] == 10

    cdef Py_ssize_t least_length(self) except -1:
        # Of a character or a float in this form, or 0 for any other form.
        if len(self.type) != 1 or self.type not in "ceEfFgG%" or not 0 <= self.precision <= INT_MAX:
            return 0
        keeps_zeros = self.type in "eEfF%" or self.prefixed
        return max(self.width, self.precision if keeps_zeros else 0, 0)


cdef class Groups:
    """Digits grouped from the right by a locale's rule, with zeros added to reach `width`."""

    cdef str digits, separator
    cdef list sizes
    cdef Py_ssize_t width, length
    cdef bint upper, separated

    cdef int lay_out(self, str text, Py_ssize_t end) except -1:
        # Sets `length` and `separated`. Unless text is None, also writes there, up to `end`.
        cdef const uint8_t *digits = PyUnicode_1BYTE_DATA(self.digits)
        cdef Py_ssize_t size = 0, index = 0, left = len(self.digits), done = 0, step = 0, wanted, i
        cdef uint8_t digit
        while True:
            if index < len(self.sizes) and self.sizes[index]:
                size = self.sizes[index] if 0 < self.sizes[index] < NO_MORE_GROUPS else 0
                index += 1 if size else len(self.sizes)
            wanted = max(left, self.width - done, 1)
            if size:
                wanted = min(wanted, size)
            for i in range(wanted if text is not None else 0):
                digit = digits[left - 1 - i] if i < left else c"0"
                put_character(text, end - 1 - done - i,
                              digit - 32 if self.upper and digit >= c"a" else digit)
                pace(i)
            left, done = max(left - wanted, 0), done + wanted
            if left == 0 and done >= self.width:
                self.length = done
                return 0
            self.separated, done = True, done + len(self.separator)
            if text is not None:
                put_text(text, end - done, self.separator)
            pace(step)
            step += 1


cdef int put_text(str text, Py_ssize_t start, str part) except -1:
    cdef Py_ssize_t i
    for i in range(len(part)):
        put_character(text, start + i, part[i])
    return 0


cdef int put_fill(str text, Py_ssize_t start, Py_ssize_t count, Py_UCS4 fill) except -1:
    cdef Py_ssize_t i
    for i in range(count):
        put_character(text, start + i, fill)
        pace(i)
    return 0


cdef Groups groups_for(Spec spec, str digits, Py_ssize_t room):
    cdef Groups groups = Groups()
    groups.digits, groups.upper = digits, spec.type == "X"
    groups.separator, groups.sizes = spec.separator, [3 if BASES[spec.type] == 10 else 4]
    if spec.type == "n":
        from _locale import localeconv
        conventions = localeconv()
        groups.separator, groups.sizes = conventions["thousands_sep"], conventions["grouping"]
    if not groups.separator:
        groups.sizes = []
    groups.width = room if spec.fill == "0" and spec.align == "=" else 0
    groups.lay_out(None, 0)
    return groups


cdef str format_number(View x, str text):
    cdef Spec spec = Spec(text)
    if not spec.prints_digits():
        require_items(spec.least_length(), 8)
        return format(to_int(x), text)
    cdef int base = BASES[spec.type]
    cdef str head = "-" if x.size < 0 else spec.sign.strip("-")
    cdef str digits = to_text(magnitude(x), base), fill = spec.fill or " "
    if spec.prefixed and base != 10:
        head += "0" + spec.type
    require_items(spec.width - len(head) - len(digits), 8)

    cdef Groups groups = groups_for(spec, digits, spec.width - len(head))
    cdef Py_ssize_t total = max(spec.width, len(head) + groups.length)
    cdef Py_ssize_t padding = total - len(head) - groups.length
    if total == len(digits) and not groups.upper:
        return digits
    # A str must have the narrowest form that holds its characters.
    result = PyUnicode_New(total, max(
        PyUnicode_MAX_CHAR_VALUE(fill if padding else digits),
        PyUnicode_MAX_CHAR_VALUE(groups.separator if groups.separated else digits),
    ))
    cdef Py_ssize_t after = padding if spec.align == "<" else 0
    if spec.align == "^":
        after = padding - padding // 2
    cdef Py_ssize_t before = padding - after
    put_text(result, 0 if spec.align == "=" else before, head)
    put_fill(result, len(head) if spec.align == "=" else 0, before, fill[0])
    groups.lay_out(result, total - after)
    put_fill(result, total - after, after, fill[0])
    return result
