ENTRY(reset)
SECTIONS {
  .text 0 : { KEEP(*(.vectors)) *(.text* .rodata*) }
  .bss 0x20000000 : { *(.bss*) }
  stack_top = 0x20004000;
}
