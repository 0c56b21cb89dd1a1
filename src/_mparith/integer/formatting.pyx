"""Python's format mini-language.

Only the forms that print digits are laid out here. Characters, floats and every invalid
specification go to int, which never needs the digits for those, and so raises what it raises.
"""
from _mparith.integer.layout cimport magnitude
from _mparith.integer.pyint cimport to_int
from _mparith.integer.text cimport to_text

cdef dict BASES = {"": 10, "d": 10, "n": 10, "b": 2, "o": 8, "x": 16, "X": 16}
cdef int NO_MORE_GROUPS = 127  # CHAR_MAX, in a locale's list of group sizes


cdef class Spec:
    """[[fill]align][sign][#][0][width][separator][type]"""

    cdef str rest, fill, align, sign, separator, type
    cdef bint prefixed
    cdef object width

    def __cinit__(self, str text) -> None:
        self.rest, self.fill = text, ""
        if len(text) > 1 and text[1] in "<>=^":
            self.fill, self.rest = text[:1], text[1:]
        self.align = self.take("<>=^")
        self.sign = self.take("+- ")
        self.prefixed = self.take("#") != ""
        if not self.fill and self.take("0"):
            self.fill, self.align = "0", self.align or "="
        self.width = 0
        while self.rest[:1].isdecimal() and self.width < 1 << 63:
            self.width, self.rest = 10 * self.width + int(self.rest[:1]), self.rest[1:]
        self.separator = self.take(",_")
        self.type = self.rest

    cdef str take(self, str choices):
        if not self.rest or self.rest[0] not in choices:
            return ""
        taken, self.rest = self.rest[:1], self.rest[1:]
        return taken

    cdef bint prints_digits(self) except -1:
        if self.type not in BASES or self.width >= 1 << 63:
            return False
        if self.type == "n":
            return not self.separator
        return self.separator != "," or BASES[self.type] == 10


cdef str grouped(str digits, str separator, list sizes, Py_ssize_t width):
    # Group from the right by a locale's rule, adding zeros until the text is `width` long.
    cdef Py_ssize_t size = 0, index = 0, left = len(digits), wanted
    groups = []
    while True:
        if index < len(sizes) and sizes[index]:
            size = sizes[index] if 0 < sizes[index] < NO_MORE_GROUPS else 0
            index += 1 if size else len(sizes)
        wanted = max(left, width, 1)
        if size:
            wanted = min(wanted, size)
        groups.append(digits[max(left - wanted, 0):left].zfill(wanted))
        left, width = max(left - wanted, 0), width - wanted
        if left == 0 and width <= 0:
            return separator.join(reversed(groups))
        width -= len(separator)


cdef str format_number(View x, str text):
    cdef Spec spec = Spec(text)
    if not spec.prints_digits():
        return format(to_int(x), text)
    cdef int base = BASES[spec.type]
    cdef str head = "-" if x.size < 0 else spec.sign.strip("-")
    cdef str digits = to_text(magnitude(x), base), fill = spec.fill or " "
    if spec.prefixed and base != 10:
        head += "0" + spec.type
    if spec.type == "X":
        digits = digits.upper()

    separator, sizes = spec.separator, [3 if base == 10 else 4]
    if spec.type == "n":
        from _locale import localeconv
        conventions = localeconv()
        separator, sizes = conventions["thousands_sep"], conventions["grouping"]
    # Made before the groups are, so that an absurd width fails at once.
    padding = fill * max(spec.width - len(head) - len(digits), 0)
    if separator:
        zero_padded = fill == "0" and spec.align == "="
        digits = grouped(digits, separator, sizes, spec.width - len(head) if zero_padded else 0)
        padding = padding[:max(spec.width - len(head) - len(digits), 0)]

    if spec.align == "=":
        return head + padding + digits
    before = 0 if spec.align == "<" else len(padding) // 2 if spec.align == "^" else len(padding)
    return padding[:before] + head + digits + padding[before:]
