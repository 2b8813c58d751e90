; NOTE: `seldag test --update` writes the checks in this file.
; The test that each kind of condition gets. A branch skips the store, so its code is the opposite one.
; RUN: llc < %s -verify-machineinstrs -mtriple=thumbv6m-none-eabi | FileCheck %s

define void @registers(ptr %p, i32 %x, i32 %y) {
; CHECK-LABEL: registers:
; CHECK-NEXT:    cmp r1, r2
; CHECK-NEXT:    ble .LBB0_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB0_2:
; CHECK-NEXT:    bx lr
  %c = icmp sgt i32 %x, %y
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @boolean(ptr %p, i1 zeroext %c) {
; CHECK-LABEL: boolean:
; CHECK-NEXT:    cmp r1, #0
; CHECK-NEXT:    beq .LBB1_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:    bx lr
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @inverted(ptr %p, i1 zeroext %b) {
; CHECK-LABEL: inverted:
; CHECK-NEXT:    cmp r1, #0
; CHECK-NEXT:    bne .LBB2_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:    bx lr
  %c = xor i1 %b, true
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @low_bits(ptr %p, i32 %x) {
; CHECK-LABEL: low_bits:
; CHECK-NEXT:    lsls r1, r1, #20
; CHECK-NEXT:    beq .LBB3_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB3_2:
; CHECK-NEXT:    bx lr
  %m = and i32 %x, 4095
  %c = icmp ne i32 %m, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @high_bits(ptr %p, i32 %x) {
; CHECK-LABEL: high_bits:
; CHECK-NEXT:    lsrs r1, r1, #12
; CHECK-NEXT:    bne .LBB4_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB4_2:
; CHECK-NEXT:    bx lr
  %m = and i32 %x, -4096
  %c = icmp eq i32 %m, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @one_bit(ptr %p, i32 %x) {
; CHECK-LABEL: one_bit:
; CHECK-NEXT:    lsls r1, r1, #25
; CHECK-NEXT:    bpl .LBB5_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:    bx lr
  %m = and i32 %x, 64
  %c = icmp ne i32 %m, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @any_bits(ptr %p, i32 %x, i32 %y) {
; CHECK-LABEL: any_bits:
; CHECK-NEXT:    tst r1, r2
; CHECK-NEXT:    beq .LBB6_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB6_2:
; CHECK-NEXT:    bx lr
  %m = and i32 %x, %y
  %c = icmp ne i32 %m, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @sign_of_field(ptr %p, i12 %x) {
; CHECK-LABEL: sign_of_field:
; CHECK-NEXT:    lsls r1, r1, #20
; CHECK-NEXT:    bpl .LBB7_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB7_2:
; CHECK-NEXT:    bx lr
  %c = icmp slt i12 %x, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @sign_of_loaded_byte(ptr %p, ptr %q) {
; CHECK-LABEL: sign_of_loaded_byte:
; CHECK-NEXT:    ldrb r1, [r1]
; CHECK-NEXT:    lsls r1, r1, #24
; CHECK-NEXT:    bpl .LBB8_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB8_2:
; CHECK-NEXT:    bx lr
  %x = load volatile i8, ptr %q
  %c = icmp slt i8 %x, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

; A shift cannot stand in for this extension, since its value is returned.
define i32 @loaded_half_is_needed(ptr %p) {
; CHECK-LABEL: loaded_half_is_needed:
; CHECK-NEXT:    mov r1, r0
; CHECK-NEXT:    ldrh r0, [r0]
; CHECK-NEXT:    sxth r0, r0
; CHECK-NEXT:    cmp r0, #0
; CHECK-NEXT:    bge .LBB9_2
; CHECK-NEXT:    str r1, [r1]
; CHECK-NEXT:  .LBB9_2:
; CHECK-NEXT:    bx lr
  %x = load i16, ptr %p
  %r = sext i16 %x to i32
  %c = icmp slt i32 %r, 0
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret i32 %r
}

define void @byte(ptr %p, i32 %x) {
; CHECK-LABEL: {{^}}byte:
; CHECK-NEXT:    cmp r1, #255
; CHECK-NEXT:    bge .LBB10_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB10_2:
; CHECK-NEXT:    bx lr
  %c = icmp slt i32 %x, 255
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @next_to_byte(ptr %p, i32 %x) {
; CHECK-LABEL: next_to_byte:
; CHECK-NEXT:    cmp r1, #255
; CHECK-NEXT:    bgt .LBB11_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB11_2:
; CHECK-NEXT:    bx lr
  %c = icmp slt i32 %x, 256
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @below_power(ptr %p, i32 %x) {
; CHECK-LABEL: below_power:
; CHECK-NEXT:    lsrs r1, r1, #12
; CHECK-NEXT:    bne .LBB12_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB12_2:
; CHECK-NEXT:    bx lr
  %c = icmp ult i32 %x, 4096
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @above_mask(ptr %p, i32 %x) {
; CHECK-LABEL: above_mask:
; CHECK-NEXT:    lsrs r1, r1, #12
; CHECK-NEXT:    beq .LBB13_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB13_2:
; CHECK-NEXT:    bx lr
  %c = icmp ugt i32 %x, 4095
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @small_negative(ptr %p, i32 %x) {
; CHECK-LABEL: small_negative:
; CHECK-NEXT:    adds r1, #3
; CHECK-NEXT:    bne .LBB14_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB14_2:
; CHECK-NEXT:    bx lr
  %c = icmp eq i32 %x, -3
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @cheaper_neighbour(ptr %p, i32 %x) {
; CHECK-LABEL: cheaper_neighbour:
; CHECK-NEXT:    movs r2, #1
; CHECK-NEXT:    lsls r2, r2, #12
; CHECK-NEXT:    cmp r1, r2
; CHECK-NEXT:    blt .LBB15_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB15_2:
; CHECK-NEXT:    bx lr
  %c = icmp sgt i32 %x, 4095
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @cheaper_negative_neighbour(ptr %p, i32 %x) {
; CHECK-LABEL: cheaper_negative_neighbour:
; CHECK-NEXT:    movs r2, #1
; CHECK-NEXT:    lsls r2, r2, #12
; CHECK-NEXT:    cmn r1, r2
; CHECK-NEXT:    blt .LBB16_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB16_2:
; CHECK-NEXT:    bx lr
  %c = icmp sgt i32 %x, -4097
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @cheaper_negative(ptr %p, i32 %x) {
; CHECK-LABEL: cheaper_negative:
; CHECK-NEXT:    movs r2, #1
; CHECK-NEXT:    lsls r2, r2, #12
; CHECK-NEXT:    cmn r1, r2
; CHECK-NEXT:    bne .LBB17_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB17_2:
; CHECK-NEXT:    bx lr
  %c = icmp eq i32 %x, -4096
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}

define void @dear_constant(ptr %p, i32 %x) {
; CHECK-LABEL: dear_constant:
; CHECK-NEXT:    ldr r2, .LCPI18_0
; CHECK-NEXT:    cmp r1, r2
; CHECK-NEXT:    ble .LBB18_2
; CHECK-NEXT:    str r0, [r0]
; CHECK-NEXT:  .LBB18_2:
; CHECK-NEXT:    bx lr
; CHECK-NEXT:    .p2align 2
; CHECK-NEXT:  .LCPI18_0:
; CHECK-NEXT:    .long 100000
  %c = icmp sgt i32 %x, 100000
  br i1 %c, label %then, label %done
then:
  store volatile ptr %p, ptr %p
  br label %done
done:
  ret void
}
