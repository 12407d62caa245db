// Builds a hash table of so many million blocks, loses a hundredth of them, and waits to be dumped.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct entry {
  struct entry *next;
  char *key;
  long hits;
};

struct entry **table;

int main(int count, char **arguments) {
  long entries = count > 1 ? atol(arguments[1]) * 500000 : 0, buckets = entries / 2;
  table = calloc(buckets, sizeof *table);
  for (long at = 0; at < entries; at++) {
    struct entry *entry = calloc(1, sizeof *entry), **bucket = table + random() % buckets;
    entry->key = calloc(1, 24 + at % 5 * 16);
    snprintf(entry->key, 24, "session-%ld", at);
    if (at % 100 == 0) continue;
    entry->next = *bucket;
    *bucket = entry;
  }
  puts("built");
  fflush(stdout);
  pause();
}
