int puts(const char *text);

int main(void) {
  puts("hello");
  return 0;
}
