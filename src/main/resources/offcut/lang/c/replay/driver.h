/* Runs a piece on each execution of a recording, and writes the same records with the values as they are afterwards.
   RecordReader has the format. This is C and C++, and goes before all else in a driver. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A variable of the driver. Element `lower` comes first in its memory. A slot that is no variable has no base. */
struct offcut_slot {
  void *base;
  int type, lower[4], extent[4];
};

/* The element of a record, which follows the number of its execution. */
static char *offcut_element(const struct offcut_slot *slots, const int *record) {
  const struct offcut_slot *slot = &slots[record[0]];
  long position = 0;
  for (int i = 0; i < record[2]; i++) position = position * slot->extent[i] + record[3 + i] - slot->lower[i];
  return slot->base ? (char *)slot->base + position * (slot->type % 256) : 0;
}

struct offcut_record {
  long long execution;
  int words[3 + 2 * 4];
  char value[8];
};

static int offcut_read(struct offcut_record *record, FILE *in) {
  if (fread(record, 20, 1, in) != 1) return 0;
  size_t numbers = 2 * record->words[2], size = record->words[1] % 256;
  return fread(record->words + 3, 4, numbers, in) == numbers && fread(record->value, 1, size, in) == size;
}

/* An execution of another instantiation has other types, and is passed over. */
static int offcut_drive(const struct offcut_slot *slots, void (*execute)(void), int only_first) {
  FILE *in = fopen("offcut-record", "rb"), *out = fopen("offcut-outputs", "wb");
  struct offcut_record *records = 0, next;
  long room = 0;
  for (int has_next = offcut_read(&next, in); has_next;) {
    long count = 0;
    int fits = 1;
    do {
      if (count == room) records = (struct offcut_record *)realloc(records, (room = 2 * room + 64) * sizeof next);
      records[count++] = next;
      fits &= next.words[1] == slots[next.words[0]].type;
    } while ((has_next = offcut_read(&next, in)) && next.execution == records[0].execution);
    if (!fits) continue;
    for (long i = 0; i < count; i++) {
      char *element = offcut_element(slots, records[i].words);
      if (element) memcpy(element, records[i].value, records[i].words[1] % 256);
    }
    printf("%lld\n", records[0].execution);
    fflush(stdout);
    execute();
    for (long i = 0; i < count; i++) {
      char *element = offcut_element(slots, records[i].words);
      fwrite(&records[i], 20 + 8 * records[i].words[2], 1, out);
      fwrite(element ? element : records[i].value, records[i].words[1] % 256, 1, out);
    }
    if (only_first) break;
  }
  return fclose(out);
}
