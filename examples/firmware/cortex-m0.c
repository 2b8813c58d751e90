/* Counts three SysTick interrupts on qemu's `microbit` board, prints each, and exits. See docs/firmware.md. */
#include <stdint.h>

#define UART(offset) (*(volatile uint32_t *)(0x40002000 + (offset)))
#define UART_START UART(0x008)
#define UART_SENT UART(0x11c)
#define UART_ENABLE UART(0x500)
#define UART_DATA UART(0x51c)
#define SYSTICK ((volatile uint32_t *)0xe000e010)

static volatile unsigned ticks;

static void print(const char *text) {
  for (; *text; text++) {
    UART_SENT = 0;
    UART_DATA = *text;
    while (!UART_SENT) {}
  }
}

__attribute__((interrupt("IRQ"))) static void on_tick(void) {
  if (ticks < 3) print("tick\n"), ticks++;
}

/* Semihosting's SYS_EXIT, with the reason "application exit". */
__attribute__((noreturn)) static void leave(void) {
  register uint32_t operation __asm__("r0") = 0x18, reason __asm__("r1") = 0x20026;
  for (;;) __asm__ volatile("bkpt %c2" : : "r"(operation), "r"(reason), "i"(0xab));
}

__attribute__((noreturn)) void reset(void) {
  ticks = 0;
  UART_ENABLE = 4, UART_START = 1;
  print("boot\n");
  SYSTICK[1] = 16000, SYSTICK[0] = 7;
  while (ticks < 3) __asm__ volatile("wfi");
  __asm__ volatile("cpsid i" : : : "memory");
  print("done\n");
  leave();
}

extern char stack_top[];
__attribute__((used, section(".vectors"))) static const void *const vectors[16] = {stack_top, reset, [15] = on_tick};
