// What newlib needs to run a Thumb program under qemu's Linux.

static int system_call(int number, int first, const void *second, int third) {
  register int r0 __asm__("r0") = first, r2 __asm__("r2") = third, r7 __asm__("r7") = number;
  register const void *r1 __asm__("r1") = second;
  __asm__ volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r7) : "memory");
  return r0;
}

int _write(int file, const void *bytes, int count) { return system_call(4, file, bytes, count); }

void _exit(int status) {
  for (;;) system_call(1, status, 0, 0);
}

void *_sbrk(int bytes) {
  static _Alignas(8) char heap[1 << 20];
  static char *top = heap;
  return (top += bytes) - bytes;
}

void *__dso_handle;
void _init(void) {}
void _fini(void) {}
void __libc_init_array(void), exit(int);
int main(void);

void _start(void) {
  __libc_init_array();
  exit(main());
}
