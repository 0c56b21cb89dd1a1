"""Every crossover between two ways to the same result."""

cdef struct Thresholds:
    # Sizes in limbs that depend on the kernels. `tuned.py` has a column for each set.
    Py_ssize_t digit_mul
    Py_ssize_t digit_sqr
    Py_ssize_t karatsuba_mul
    Py_ssize_t karatsuba_sqr
    Py_ssize_t fft_mul
    Py_ssize_t fft_sqr
    Py_ssize_t ntt_product
    Py_ssize_t folded_divide
    Py_ssize_t folded_remainder
    Py_ssize_t digit_divide
    Py_ssize_t recursive_divide
    Py_ssize_t newton_inverse
    Py_ssize_t newton_divide
    Py_ssize_t reused_divide
    Py_ssize_t recursive_root
    Py_ssize_t digit_mulmod
    Py_ssize_t special_modulus
    Py_ssize_t barrett_reduce
    Py_ssize_t lanes_give_way
    Py_ssize_t half_gcd
    Py_ssize_t strided_gcd
    Py_ssize_t recursive_gcd
    Py_ssize_t recursive_gcdext
    Py_ssize_t recursive_jacobi
    Py_ssize_t recursive_to_radix
    Py_ssize_t recursive_from_radix
    Py_ssize_t trial_tree

cdef Thresholds thresholds

# These were chosen from profiles on the avx2 kernels, and serve every set. They are constants,
# because most lie on paths where a load would show.
cdef enum:
    LANEWISE_CARRIES = 96  # limbs from which sums go through vector lanes
    LONG_RUN = 8  # likewise, for finding where a run of equal limbs ends
    SHORT_LOGIC = 16  # and the most for which logic is done inline
    SHORT_PASS = 8  # and for which shifts, sums with a word and products take a short cut

    BARE_PRODUCT = 24  # limbs up to which a product is one kernel call, with no context
    MULLO_SPLIT = 17  # limbs from which `mullo` leaves out a corner
    LOPSIDED_PRODUCT = 4  # the ratio of lengths from which a cached transform does not pay
    STACKED_POWER = 12  # limbs up to which a low power is a row of kernel calls
    WORDS_IN_A_ROW = 12  # factors up to which a tree costs more in calls than it saves

    BARE_QUOTIENT = 1000  # limbs up to which division by a word needs no context
    FEWEST_TO_FOLD = 5  # limbs, for a remainder by a word
    FEWEST_FROM_BELOW = 3  # limbs that repay the inverse of a word
    HENSEL_LIMBS = 32  # up to which a remainder by a word, if it may be scaled, comes from below
    EXACT_FROM_BELOW = 40  # limbs up to which exact division goes from below,
    NARROW_EXACT = 4  # unless it takes several blocks and the divisor has no more than these
    REPEATED_LIMBS = 8  # the most in a modulus that is worth preparing,
    USES_TO_PREPARE = 16  # once it has had this many uses in a row
    FEW_LIMBS = 32  # up to here, shifting the dividend costs more than a faster loop saves
    LOPSIDED_QUOTIENT = 3  # a divisor this many quotients long matters only at its top
    MANY_USES = 4  # of an inverse, in quotients as long as the divisor
    NARROW_BLOCK = 2  # from this many limbs, a product beats one pass over the divisor for each
    SHORT_DIVIDEND = 16  # limbs that are as quickly divided by each modulus as by their product

    FEWEST_TO_GUESS = 5  # limbs in a square root whose low half needs no remainder
    LANEWISE_RESIDUE = 600  # limbs from which the sieve for squares sums in lanes
    SHORT_HALVING = 16  # limbs up to which a root's operand is halved without lanes

    SHORT_EXPONENT = 6  # bits; with so few products, entering Montgomery's form does not pay
    FEWEST_TO_WRAP = 6  # limbs in a modulus 2**n - c that one pass of products by a word reduces
    FEW_PRODUCTS = 3  # bits of an exponent that costs less than entering and leaving the lanes
    FEWEST_IN_LANES = 3  # powers that repay the set-up of lanes
    DIAGONAL_ENDS = 20  # limbs at which one number in digits costs twice its share of lanes
    FEWEST_FOR_COMB = 8  # powers of one base that repay a shared table

    WORD_DEPTH = 400  # of trial division, before a word is tested for primality
    ONE_BY_ONE = 32  # primes up to which a factorisation removes each in turn
    DEAR_TEST = 32  # limbs from which a primality test costs more than a first step of rho
    FEW_TERMS = 400  # of a falling factorial, which are then not worth factoring
    RUNS_OF_PRIMES = 12  # times the root of n, from which primes of one exponent come in long runs
    SPARSE = 8  # from this n / k on, a binomial does without the primes up to n
    SPARSE_IF_LISTED = 12  # or below this k**2 / n, if those primes need no sieve

    SHORT_DECIMAL = 16  # limbs up to which decimal digits come from plain division
    SHORT_FOR_DECIMAL = 8  # limbs up to which Decimal's own conversion is quick
    WORK_PER_WORKER = 1_000_000  # cycles; less does not repay waking a thread
