/* A table for wnaf.h that needs no inversion: entries stay Jacobian, with Z^2 and Z^3 cached. */
#pragma once
#include "longa_jacobian.h"

/* From here on, these names are no longer the affine table's. */
#define entry cached_entry
#define entry_negate_if cached_negate_if
#define table_build cached_table_build
#define point_from_entry point_from_cached
#define point_add_entry point_add_cached
#define point_double_add_entry point_double_add_cached

typedef struct {
  fe x, y;
  powers z;
} entry;

INLINE void point_from_entry(point *r, const entry *e) { *r = (point){e->x, e->y, e->z.z}; }
INLINE void entry_negate_if(entry *e, u64 mask) { fe_negate_if(&e->y, mask); }

/* 5 M + 2 S an entry, and 1 M + 1 S for its cache. */
INLINE void table_build(entry *table, int count, const point *p) {
  point twice = *p;
  powers ratio;
  point_double_run_keeping(&twice, 1, &table->x, &table->y);
  table->z.z = twice.z;
  for (entry *e = table; e < table + count; e++) {
    if (e > table) {
      next_multiple(&e->x, &e->y, &ratio, &twice, &e[-1].x, &e[-1].y);
      fe_mul(&e->z.z, &e[-1].z.z, &ratio.z);
    }
    fe_square(&e->z.zz, &e->z.z);
    fe_mul(&e->z.zzz, &e->z.zz, &e->z.z);
  }
}

NOINLINE void point_add_entry(point *p, const entry *e, int more) {
  (void)more;
  jacobian_add(p, &e->x, &e->y, &e->z);
}

NOINLINE void point_double_add_entry(point *p, const entry *e, int more) {
  (void)more;
  jacobian_double_add(p, &e->x, &e->y, &e->z);
}
