/* Counts three timer interrupts on qemu's `virt` board, prints each, and powers off. See docs/firmware.md. */
#include <stdint.h>

#define UART_DATA (*(volatile uint8_t *)0x10000000)
#define UART_STATUS (*(volatile uint8_t *)0x10000005)
#define POWER (*(volatile uint32_t *)0x100000)
#define TIME (*(volatile uint32_t *)0x200bff8)
#define ALARM ((volatile uint32_t *)0x2004000)

static volatile unsigned ticks;

static void print(const char *text) {
  for (; *text; text++) {
    while (!(UART_STATUS & 0x20)) {}
    UART_DATA = *text;
  }
}

__attribute__((noinline)) static void set_alarm(void) {
  ALARM[0] = TIME + 1000;
  ALARM[1] = 0;
}

__attribute__((interrupt("machine"), aligned(4))) static void on_timer(void) {
  print("tick\n");
  if (++ticks == 3) __asm__ volatile("csrw mie, %z0" : : "rJ"(0));
  set_alarm();
}

__attribute__((used, noreturn)) static void reset(void) {
  print("boot\n");
  set_alarm();
  __asm__ volatile("csrw mtvec, %0" : : "r"(on_timer));
  __asm__ volatile("csrs mie, %0" : : "rK"(1 << 7));
  __asm__ volatile("csrs mstatus, %0" : : "rK"(8) : "memory");
  while (ticks < 3) {}
  print("done\n");
  for (;;) POWER = 0x5555;
}

__attribute__((naked, section(".init"))) void _start(void) { __asm__("la sp, stack_top\ntail reset"); }
