/* qemu loads the whole image into zeroed RAM, so there is nothing to copy or clear. */
ENTRY(_start)
SECTIONS {
  . = 0x80000000;
  .text : { KEEP(*(.init)) *(.text* .rodata* .srodata*) }
  .data : ALIGN(4096) { *(.data* .sdata* .sbss* .bss*) }
  stack_top = ALIGN(16) + 4K;
}
