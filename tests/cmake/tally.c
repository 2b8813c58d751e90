int scale(int number);

int calls;
static _Thread_local int total;

int tally(int number) {
  calls++;
  return total += scale(number);
}

const char *greeting(void) { return GREETING; }
