@ `.thumb_set` makes a function of its first name even if the second is a plain label. A relocation against that label
@ would leave bit 0 of a vector clear, and the core would fault on taking the interrupt.
@ RUN: llvm-mc -triple=thumbv6m-none-eabi -filetype=obj %s | llvm-objdump -r -s - | FileCheck %s
@ RUN: echo '.thumb_set f, a; .thumb_set f, b' | not llvm-mc -triple=thumbv6m 2>&1 | grep -q '`f` is already defined'

@ CHECK-NOT:  RELOCATION RECORDS FOR [.text]
@ CHECK:      00000000 R_ARM_ABS32 weak_irq
@ CHECK-NEXT: 00000004 R_ARM_ABS32 global_irq
@ CHECK-NEXT: 00000008 R_ARM_ABS32 local_irq
@ CHECK-NEXT: 0000000c R_ARM_ABS32 local_irq
@ CHECK-NEXT: 00000010 R_ARM_REL32 local_irq
@ CHECK-NEXT: 00000014 R_ARM_ABS32 numbered
@ CHECK:      0010 00000000 00000000 03000000
start:	nop
untyped:
1:	b	local_irq

	.weak	weak_irq
	.globl	global_irq
	.thumb_set weak_irq, untyped
	.thumb_set global_irq, untyped
	.thumb_set local_irq, untyped
	.thumb_set numbered, 1b
	.set	second_name, local_irq

	.data
	.word	weak_irq, global_irq, local_irq, second_name, local_irq - ., numbered, local_irq - start
	.thumb_set weak_irq, untyped
