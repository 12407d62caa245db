// A small server with four workers, one of which dies in the way that its argument picks, from 0 to 4.
#include <cassert>
#include <cstdlib>
#include <map>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <unistd.h>
#define APART __attribute__((noipa))

static std::map<std::string, int> stock;
static int *volatile nowhere;
static volatile int zero;
static int way, depth;
static pthread_barrier_t started;

APART int read_price() { return *nowhere; }
APART int share_out(int total) { return total / zero; }
APART void check_stock(int left) { assert(left >= 0); }
APART void refuse(int order) { throw std::runtime_error("order " + std::to_string(order)); }

APART int handle(int left) {
  if (left > 0) return stock[std::to_string(left)] = handle(left - 1);
  if (way == 0) return read_price() + 1;
  if (way == 1) return share_out(depth + 2) + 1;
  if (way == 2) check_stock(-1);
  if (way == 3) refuse(getpid());
  abort();
}

static void *work(void *is_chosen) {
  pthread_barrier_wait(&started);
  if (is_chosen) handle(depth);
  for (;;) pause();
}

int main(int, char **argv) {
  int run = atoi(argv[1]);
  way = run % 5, depth = run % 23;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 17);
  pthread_barrier_init(&started, nullptr, 5);
  for (long worker = 0; worker < 4; worker++) {
    pthread_t thread;
    pthread_create(&thread, &small, work, (void *)(long)(worker == run % 4));
  }
  work(nullptr);
}
