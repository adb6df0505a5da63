// The allocator and the access checks that a program under test is linked against.
//
// Every byte of the address space has a shadow byte that says what it is. The program calls a check before each
// load and store, so it cannot corrupt this process, and a fault can unwind to ce_call with a long jump.

#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

// native.py mirrors this order.
enum { NOTHING, LIVE, WRITTEN, CONSTANT, FREED, POPPED, HEAP_HEADER };
enum { SOURCE_FLAG = 0x80 };

enum { CHUNK_BITS = 24, ADDRESS_BITS = 48, RED_ZONE = 128, MAX_RANK = 32, REUSE_WINDOW = 32 };
#define CHUNK (1ull << CHUNK_BITS)
#define QUARANTINE_BYTES (256ull << 20)
#define HEAP_LIMIT (8ull << 30)

typedef struct Block {
  struct Block *previous, *next;
  void *raw;
  size_t size, capacity, padding;
  int counted;  // Allocated by the program, not by its caller.
} Block;

typedef struct {
  char *first;
  int64_t rank;
  const int64_t *sizes, *strides;
} View;

struct {
  int64_t copied, held, padding, peak, blocks, failed_assertion;
} ce_stats;

static uint8_t *chunks[1ull << (ADDRESS_BITS - CHUNK_BITS)];
static Block heap = {&heap, &heap}, stack = {&stack, &stack}, dead = {&dead, &dead};
static size_t quarantined;
static uint64_t poison;
static int checking, reusing;
static sigjmp_buf escape;
static volatile sig_atomic_t running, in_allocator, expired;
static char fault[128];

static _Noreturn void fail(const char *action, const char *object) {
  snprintf(fault, sizeof fault, "%s%s", action, object);
  in_allocator = 0;
  siglongjmp(escape, 1);
}

// Shadow memory

static inline uint8_t state_of(const void *p) {
  uintptr_t address = (uintptr_t)p;
  if (address >> ADDRESS_BITS) return NOTHING;
  uint8_t *chunk = chunks[address >> CHUNK_BITS];
  return chunk ? chunk[address & (CHUNK - 1)] : NOTHING;
}

static inline uint8_t *shadow(const void *p) {
  uint8_t **chunk = &chunks[(uintptr_t)p >> CHUNK_BITS];
  if (!*chunk) {
    *chunk = mmap(NULL, CHUNK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (*chunk == MAP_FAILED) abort();
  }
  return *chunk + ((uintptr_t)p & (CHUNK - 1));
}

void ce_mark(const char *p, size_t size, int state) {
  while (size) {
    size_t room = CHUNK - ((uintptr_t)p & (CHUNK - 1)), part = size < room ? size : room;
    memset(shadow(p), state, part);
    p += part, size -= part;
  }
}

void ce_states(const char *p, size_t size, uint8_t *states) {
  for (size_t i = 0; i < size; i++) states[i] = state_of(p + i);
}

static const char *describe(uint8_t state) {
  return state == FREED      ? "freed memory"
         : state == POPPED   ? "stack memory whose scope has ended"
         : state == CONSTANT ? "a constant"
                             : "out of bounds";
}

// The one state of an aligned 4-byte word, or NOTHING. Most accesses are decided by this alone.
static inline uint8_t word_state(const char *p, size_t size) {
  uint8_t state = size == 4 && (uintptr_t)p % 4 == 0 ? state_of(p) : NOTHING;
  return state && !memcmp(shadow(p), &(uint32_t){state * 0x01010101u}, 4) ? state : NOTHING;
}

void ce_read(const char *p, size_t size) {
  uint8_t word = word_state(p, size);
  if (word >= LIVE && word <= CONSTANT) return;
  for (size_t i = 0; i < size; i++) {
    uint8_t state = state_of(p + i);
    if (state < LIVE || state > CONSTANT) fail("reads ", describe(state));
  }
}

void ce_write(const char *p, size_t size) {
  if (word_state(p, size) == WRITTEN) return;
  for (size_t i = 0; i < size; i++) {
    uint8_t state = state_of(p + i);
    if (state == LIVE)
      *shadow(p + i) = WRITTEN;
    else if (state != WRITTEN)
      fail("writes ", describe(state));
  }
}

void ce_aligned(const char *p, size_t alignment) {
  if ((uintptr_t)p % alignment) fail("accesses memory that is less aligned than the access requires", "");
}

// Blocks

static void detach(Block *block) {
  block->previous->next = block->next;
  block->next->previous = block->previous;
}

static void append(Block *list, Block *block) {
  block->previous = list->previous, block->next = list;
  list->previous = list->previous->next = block;
}

static char *contents(Block *block) { return (char *)block + RED_ZONE; }

static void leave_allocator(void) {
  in_allocator = 0;
  if (expired && running) fail("does not finish", "");
}

static void release(Block *block) {
  detach(block);
  if (checking) ce_mark(contents(block) - 1, block->size + 1, NOTHING);
  free(block->raw);
}

// Makes `block` a live member of `list`, of `size` uninitialised bytes.
static char *open_block(Block *list, Block *block, size_t size) {
  char *p = contents(block);
  block->size = size, block->padding = 0;
  append(list, block);
  if (checking) {
    ce_mark(p, size, LIVE);
    for (size_t i = 0; i < size; i += 8) memcpy(p + i, &poison, 8);
  }
  if (list == &heap && checking) *shadow(p - 1) = HEAP_HEADER;
  leave_allocator();
  return p;
}

// The contents start `skew` bytes past a multiple of `alignment`.
static char *allocate(Block *list, size_t size, size_t alignment, size_t skew) {
  in_allocator = 1;
  // A result that is computed from an address is as arbitrary as one from uninitialised memory, so both vary.
  if (running) skew += (uint8_t)poison % 7 * (alignment < 64 ? 64 : alignment);
  char *raw = size > HEAP_LIMIT ? NULL : malloc(size + alignment + skew + 2 * RED_ZONE);
  if (!raw && running) fail("runs out of memory", "");
  if (!raw) abort();
  char *p = (char *)(((uintptr_t)raw + RED_ZONE + alignment - 1) & -alignment) + skew;
  Block *block = (Block *)(p - RED_ZONE);
  *block = (Block){.raw = raw, .capacity = size, .counted = running};
  return open_block(list, block, size);
}

// Like the C library, hands out the block that was freed last and is large enough. NULL if there is none.
static char *reuse(size_t size) {
  Block *block = dead.previous;
  for (int i = 0; i < REUSE_WINDOW && block != &dead; i++, block = block->previous) {
    if (!block->counted || block->capacity < size || state_of(contents(block) - 1) != FREED) continue;
    in_allocator = 1;
    detach(block);
    quarantined -= block->size + 2 * RED_ZONE;
    ce_mark(contents(block), block->size, NOTHING);
    return open_block(&heap, block, size);
  }
  return NULL;
}

// A dead block keeps its address for a while, so that a stale pointer finds it dead.
static void retire(Block *block, int state) {
  in_allocator = 1;
  if (checking) {
    detach(block);
    append(&dead, block);
    ce_mark(contents(block) - 1, block->size + 1, state);
    quarantined += block->size + 2 * RED_ZONE;
    while (quarantined > QUARANTINE_BYTES && dead.next != block) {
      quarantined -= dead.next->size + 2 * RED_ZONE;
      release(dead.next);
    }
  } else {
    release(block);
  }
  leave_allocator();
}

void *ce_argument(size_t size) { return allocate(&heap, size, 4096, 0); }

// Aligned to 16 bytes and never to 32, so that a lost alignment shows.
void *ce_malloc(size_t size) {
  if (size > HEAP_LIMIT - ce_stats.held) fail("runs out of memory", "");
  ce_stats.blocks++;
  ce_stats.held += size;
  if (ce_stats.held > ce_stats.peak) ce_stats.peak = ce_stats.held;
  char *p = reusing ? reuse(size) : NULL;
  return p ? p : allocate(&heap, size, 64, 16);
}

// The last allocation asked for `padding` bytes more than it uses, in order to align itself.
void ce_allocated(void *address, size_t padding) {
  (void)address;
  ce_stats.padding += heap.previous->padding = padding;
}

void ce_free(char *p) {
  if (!p) return;
  uint8_t state = checking ? state_of(p - 1) : HEAP_HEADER;
  if (state != HEAP_HEADER) fail("frees ", state == FREED ? "a buffer twice" : "memory that is not a heap allocation");
  Block *block = (Block *)(p - RED_ZONE);
  if (block->counted) ce_stats.blocks--, ce_stats.held -= block->size, ce_stats.padding -= block->padding;
  retire(block, FREED);
}

// The size, without padding, of the program's own live allocation that starts at `p`, or -1.
int64_t ce_owned(char *p) {
  Block *block = (Block *)(p - RED_ZONE);
  return state_of(p - 1) == HEAP_HEADER && block->counted ? (int64_t)(block->size - block->padding) : -1;
}

void *ce_alloca(size_t size, size_t alignment) { return allocate(&stack, size, alignment < 16 ? 16 : alignment, 0); }

void *ce_enter(void) { return stack.previous; }

void ce_leave(void *top) {
  while (stack.previous != top && stack.previous != &stack) retire(stack.previous, POPPED);
}

// Copies

void ce_moved(int64_t bytes) { ce_stats.copied += bytes; }

void ce_assert(int64_t holds, int64_t number) {
  if (holds) return;
  ce_stats.failed_assertion = number;
  fail("fails an assertion", "");
}

void ce_memcpy(char *to, const char *from, size_t size) {
  ce_read(from, size);
  ce_write(to, size);
  if (to != from && to < from + size && from < to + size) fail("copies between buffers that partly overlap", "");
  memmove(to, from, size);
  ce_stats.copied += size;
}

// Runs `body` with `a` and `b` at each pair of matching elements, of which there is at least one.
#define EACH_PAIR(x, y, width, body)                                          \
  for (int64_t index[MAX_RANK] = {0}, i = 0, j = 0, d = 0; d >= 0;) {         \
    char *a = x.first + i * width, *b = y.first + j * width;                  \
    (void)a, (void)b;                                                         \
    body;                                                                     \
    for (d = x.rank - 1; d >= 0; index[d--] = 0) {                            \
      i += x.strides[d], j += y.strides[d];                                   \
      if (++index[d] < x.sizes[d]) break;                                     \
      i -= x.sizes[d] * x.strides[d], j -= x.sizes[d] * y.strides[d];         \
    }                                                                         \
  }

static View view_of(const int64_t *unranked, int64_t width) {
  const int64_t rank = unranked[0], *descriptor = (const int64_t *)unranked[1];
  return (View){(char *)descriptor[1] + descriptor[2] * width, rank, descriptor + 3, descriptor + 3 + rank};
}

// What a `memref.copy` that is not contiguous lowers to.
void ce_memrefCopy(int64_t width, const int64_t *source, const int64_t *target) {
  View from = view_of(source, width), to = view_of(target, width);
  int64_t bytes = width, clash = 0;
  if (from.rank > MAX_RANK) fail("copies a buffer of too high a rank", "");
  for (int64_t d = 0; d < from.rank; d++) {
    if (from.sizes[d] != to.sizes[d]) fail("copies between different shapes", "");
    if (from.sizes[d] <= 0) return;
    bytes *= from.sizes[d];
  }
  if (checking) {
    EACH_PAIR(from, to, width, (ce_read(a, width), ce_write(b, width)))
    EACH_PAIR(from, to, width, *shadow(a) |= SOURCE_FLAG)
    EACH_PAIR(from, to, width, clash |= a != b && *shadow(b) & SOURCE_FLAG)
    EACH_PAIR(from, to, width, *shadow(a) &= ~SOURCE_FLAG)
    if (clash) fail("copies between buffers that partly overlap", "");
  }
  EACH_PAIR(from, to, width, memmove(b, a, width))
  ce_stats.copied += bytes;
}

// LLVM rounds to bf16 by calling these, which older C compilers lack. The result is the low half of a float register.

float __truncsfbf2(float value) {
  uint32_t bits;
  memcpy(&bits, &value, 4);
  bits = value != value ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  memcpy(&value, &bits, 4);
  return value;
}

float __truncdfbf2(double value) { return __truncsfbf2(value); }

// Calls

static void on_signal(int number) {
  if (number != SIGVTALRM) {
    if (running) fail("crashes: ", strsignal(number));
    _Exit(128 + number);
  }
  expired = 1;
  if (!in_allocator) leave_allocator();
}

void ce_start(void) {
  static char handler_stack[1 << 16];
  static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGVTALRM};
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaction(numbers[i], &action, NULL);
}

// Forgets the last call. New memory will repeat `pattern`, and come from freed blocks if `reused`.
void ce_reset(uint64_t pattern, int checked, int reused) {
  Block *lists[] = {&heap, &stack, &dead};
  for (int i = 0; i < 3; i++)
    while (lists[i]->next != lists[i]) release(lists[i]->next);
  memset(&ce_stats, 0, sizeof ce_stats);
  quarantined = 0, poison = pattern, checking = checked, reusing = reused;
}

// NULL if the call returns within `seconds` of processor time, else what went wrong.
const char *ce_call(void (*entry)(void *, void *), void *arguments, void *results, double seconds) {
  struct itimerval limit = {.it_value = {(time_t)seconds, (seconds - (time_t)seconds) * 1e6}}, off = {0};
  fault[0] = 0, expired = 0;
  if (!sigsetjmp(escape, 0)) {
    running = 1;
    setitimer(ITIMER_VIRTUAL, &limit, NULL);
    entry(arguments, results);
  }
  running = 0;
  setitimer(ITIMER_VIRTUAL, &off, NULL);
  return fault[0] ? fault : NULL;
}
