// Assertions for the programs here. A failure ends the program, with its place.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hotwit.h"

#define CHECK(condition)                                                                                      \
  do {                                                                                                        \
    if (!(condition)) {                                                                                       \
      fprintf(stderr, "%s:%d: %s\nthe last error was: %s\n", __FILE__, __LINE__, #condition, hotwit_error()); \
      exit(1);                                                                                                \
    }                                                                                                         \
  } while (0)

#define OK(call) CHECK((call) == HOTWIT_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(hotwit_error(), words))

static inline HotwitName name(const char* text) {
  HotwitName name;
  OK(hotwit_name(text, &name));
  return name;
}

static inline const char* text_of(HotwitName name) {
  const char* text;
  OK(hotwit_name_text(name, &text));
  return text;
}

static inline HotwitHost* stock_host(uint64_t seed) {
  HotwitProject* project;
  HotwitHost* host;
  OK(hotwit_project_stock(&project));
  OK(hotwit_host_new(project, seed, &host));
  OK(hotwit_project_free(project));
  return host;
}
