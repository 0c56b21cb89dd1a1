/* A Linux program that calls functions for test_aarch64.py, with no C library.
 *
 * It reads eight words: an address and seven arguments. It writes two: the result, and 0 if the
 * function kept the registers that it must. */
#define KEPT 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29

.macro transfer call, file, bytes
    mov x0, \file
    mov x1, sp
    mov x2, \bytes
    mov x8, \call
    svc 0
.endm

.globl _start, system_call, careless, unmarked
_start:
    hint 34
    sub sp, sp, 64
1:  transfer 63, 0, 64
    cmp x0, 64
    b.ne 2f
    /* Each mark depends on the stack pointer, so that is checked too. */
    .irp n, KEPT
    add x\n, sp, \n
    .endr
    ldp x9, x0, [sp]
    ldp x1, x2, [sp, 16]
    ldp x3, x4, [sp, 32]
    ldp x5, x8, [sp, 48]
    blr x9
    mov x1, 0
    .irp n, KEPT
    add x2, sp, \n
    eor x2, x2, x\n
    orr x1, x1, x2
    .endr
    stp x0, x1, [sp]
    transfer 64, 1, 16
    b 1b
2:  mov x8, 93
    svc 0

system_call:
    hint 34
    svc 0
    ret

careless:
    hint 34
    mov x18, 0
    ret

/* Asks for BTI, which the program gets if the kernels ask too. A call here then faults. */
unmarked:
    ret

.section .note.gnu.property, "a"
.p2align 3
.long 4, 16, 5
.asciz "GNU"
.long 0xc0000000, 4, 1, 0
