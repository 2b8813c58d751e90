	.globl	scale
	.type	scale, %function
scale:
	mov	w1, FACTOR
	mul	w0, w0, w1
	ret

	.section .note.GNU-stack
