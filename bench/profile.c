/* A qemu plugin that writes a line "RUNS JUMPS ADDRESS..." to the file `profile` for each block that ran. JUMPS counts
   the runs after which control did not fall through. An instruction may be in more than one block. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct block;
struct instruction;
size_t qemu_plugin_tb_n_insns(const struct block *);
struct instruction *qemu_plugin_tb_get_insn(const struct block *, size_t);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *);
size_t qemu_plugin_insn_size(const struct instruction *);
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *, void (*)(unsigned, void *), int flags, void *);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct block *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);

int qemu_plugin_version = PLUGIN_VERSION;

static struct record {
  struct record *next;
  unsigned long long runs, jumps, end;
  size_t length;
  unsigned long long addresses[];
} *records, *previous;

static void on_run(unsigned cpu, void *data) {
  struct record *record = data;
  record->runs++;
  if (previous && previous->end != record->addresses[0]) previous->jumps++;
  previous = record;
}

static void on_translate(uint64_t id, struct block *block) {
  size_t length = qemu_plugin_tb_n_insns(block);
  struct record *record = malloc(sizeof *record + length * sizeof *record->addresses);
  if (!record) abort();
  struct instruction *last = qemu_plugin_tb_get_insn(block, length - 1);
  *record = (struct record){records, 0, 0, qemu_plugin_insn_vaddr(last) + qemu_plugin_insn_size(last), length};
  for (size_t at = 0; at < length; at++)
    record->addresses[at] = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, at));
  records = record;
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, record);
}

static void on_finish(uint64_t id, void *unused) {
  FILE *out = fopen("profile", "w");
  if (!out) abort();
  for (struct record *record = records; record; record = record->next) {
    fprintf(out, "%llu %llu", record->runs, record->jumps);
    for (size_t at = 0; at < record->length; at++) fprintf(out, " %llu", record->addresses[at]);
    fputc('\n', out);
  }
  fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_atexit_cb(id, on_finish, NULL);
  return 0;
}
