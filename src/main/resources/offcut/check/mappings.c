// The device's data environment. A mapped range has a second copy, as on a GPU with memory of its
// own. While a region runs on the device the two copies change places, so no pointer needs to be
// translated. The cells say which copy is stale or was never set.

typedef struct {
  Range range;
  char *copy;       // NULL once it is unmapped. The record stays, since cells name its site.
  long site, creator;
  int structured, dynamic, how;
  bool is_swapped;
} Mapping;

static Mapping *mappings;
static uint32_t mapping_count = 1, *swapped, swapped_count;

// Until a device runs beside the host, one set of access records serves both.
static bool has_two_sides;

static Mapping *mapping_in(const Cell *cell) {
  return cell->mapping && mappings[cell->mapping].copy ? &mappings[cell->mapping] : NULL;
}

static Mapping *mapping_overlapping(Range range) {
  EACH_KNOWN_CELL(w, range.start, bytes_of(range) ? bytes_of(range) : 1)
    if (mapping_in(w.cell)) return mapping_in(w.cell);
  return NULL;
}

static bool covers(const Mapping *mapping, Range range) {
  return mapping && mapping->range.start <= range.start && range.end <= mapping->range.end;
}

static char *copy_at(const Mapping *mapping, Address at) {
  return mapping->copy + (at - mapping->range.start);
}

static bool copies_differ(const Mapping *mapping, Address at, size_t size) {
  return run.shares_memory || memcmp(copy_at(mapping, at), (void *)at, size);
}

static void exchange_copies(Mapping *mapping) {
  char buffer[PAGE];
  for (Address at = mapping->range.start; at < mapping->range.end && !run.shares_memory; at += PAGE) {
    size_t size = mapping->range.end - at < PAGE ? mapping->range.end - at : PAGE;
    memcpy(buffer, (void *)at, size);
    memcpy((void *)at, copy_at(mapping, at), size);
    memcpy(copy_at(mapping, at), buffer, size);
  }
  mapping->is_swapped = !mapping->is_swapped;
}

static inline void swap_in(Mapping *mapping) {
  if (!mapping || mapping->is_swapped) return;
  exchange_copies(mapping);
  swapped[swapped_count++] = mapping - mappings;
}

static Mapping *new_record(Range range, long site) {
  if (mapping_count >> 23) give_up("it maps data too often");
  if (!(mapping_count & (mapping_count - 1))) {
    mappings = __libc_realloc(mappings, 2 * mapping_count * sizeof *mappings);
    swapped = __libc_realloc(swapped, 2 * mapping_count * sizeof *swapped);
  }
  mappings[mapping_count] = (Mapping){range, NULL, site, scope->number};
  EACH_CELL(w, range.start, bytes_of(range)) w.cell->mapping = mapping_count;
  return &mappings[mapping_count++];
}

static Mapping *new_mapping(Range range, long site, int how) {
  Mapping *mapping = new_record(range, site);
  mapping->copy = __libc_calloc(1, bytes_of(range));
  if (!mapping->copy) give_up("it uses too much memory");
  if (!(how & (HOW_ZERO | HOW_TO))) soil(mapping->copy, bytes_of(range));
  EACH_CELL(w, range.start, bytes_of(range))
    w.cell->state = (w.cell->state & ~DEVICE_STALE) | (how & HOW_ZERO ? 0 : DEVICE_UNSET);
  forget_accesses(DEVICE_SIDE + range.start, bytes_of(range));
  return mapping;
}

// A stale or unset value stays so when it is copied, and one that it overwrites is lost.
static void transfer(Mapping *mapping, Range range, bool to_device, long site) {
  record_range(0, range, !to_device, SITE | site);
  if (has_two_sides) record_range(DEVICE_SIDE, range, to_device, SITE | site);
  int stale = to_device ? HOST_STALE : DEVICE_STALE, unset = to_device ? HOST_UNSET : DEVICE_UNSET;
  EACH_CELL(w, range.start, bytes_of(range)) {
    int state = w.cell->state;
    bool is_lost = state & stale && (state & DEVICE_UNSET || copies_differ(mapping, w.at, w.size));
    w.cell->state &= ~(HOST_STALE | DEVICE_STALE | HOST_UNSET | DEVICE_UNSET | OVERWRITTEN);
    w.cell->state |= is_lost && !(state & DEVICE_UNSET) ? OVERWRITTEN : 0;
    w.cell->state |= state & unset ? HOST_UNSET | DEVICE_UNSET : is_lost ? HOST_STALE | DEVICE_STALE : 0;
  }
  char *host = (char *)range.start, *device = copy_at(mapping, range.start);
  if (!run.shares_memory && memcmp(host, device, bytes_of(range)))
    to_device ? memcpy(device, host, bytes_of(range)) : memcpy(host, device, bytes_of(range));
}

static void unmap(Mapping *mapping) {
  EACH_KNOWN_CELL(w, mapping->range.start, bytes_of(mapping->range)) {
    bool is_lost = w.cell->state & DEVICE_STALE || copies_differ(mapping, w.at, w.size);
    w.cell->state &= ~(DEVICE_STALE | DEVICE_UNSET | (is_lost ? 0 : HOST_STALE));
  }
  __libc_free(mapping->copy);
  mapping->copy = NULL;
}

// Cuts a section down to its array. A real copy back would overwrite what follows the array.
static void clamp_section(Item *item) {
  Range range = item->range, whole = item->whole;
  if (range.end < range.start) {
    report(DEFECT_CLAUSE_VALUE, "an array section has a negative length", SITE | item->site, 0, item->site);
    item->range.end = range.start;
    return;
  }
  if (range.start < PAGE) range.end = range.start;
  if (whole.end > whole.start) {
    range.start = range.start < whole.start ? whole.start : range.start;
    range.end = range.end > whole.end ? whole.end : range.end;
    range.end = range.end < range.start ? range.start : range.end;
  }
  EACH_KNOWN_CELL(w, range.start, bytes_of(range))
    if (w.cell->state & PAST_END) w.end = range.end = w.at;
  if (item->range.start && bytes_of(range) < bytes_of(item->range) &&
      report(DEFECT_SECTION, "the section reaches outside its array", SITE | item->site, 0, item->site) &&
      item->how & HOW_FROM)
    memset((void *)range.end, 0xfe, item->range.end - range.end < 256 ? item->range.end - range.end : 256);
  item->range = range;
}

// The mapping that has all of an item. Reports one that has only a part, or a missing one that
// the clause demands.
static Mapping *mapping_of(const Item *item) {
  Mapping *mapping = mapping_overlapping(item->range);
  if (mapping && !covers(mapping, item->range) && item->event == EVENT_MAP)
    report(DEFECT_ABSENT, "only a part of it is present", SITE | item->site, SITE | mapping->site, item->site);
  if (!mapping && item->how & HOW_PRESENT && bytes_of(item->range))
    report(DEFECT_ABSENT, "the clause needs it to be present, and it is not", SITE | item->site, 0, item->site);
  return covers(mapping, item->range) ? mapping : NULL;
}

static void enter_item(Item *item, bool is_structured) {
  Mapping *mapping = mapping_of(item);
  if (!mapping) {
    if (!bytes_of(item->range) || item->how & HOW_IF_PRESENT || mapping_overlapping(item->range)) {
      item->how = HOW_IF_PRESENT;
      return;
    }
    if (item->how & HOW_PRESENT) item->how |= HOW_TO | HOW_FROM;
    mapping = new_mapping(item->range, item->site, item->how);
  }
  is_structured ? mapping->structured++ : mapping->dynamic++;
  item->how &= ~HOW_IF_PRESENT;
  // Of two clauses of one directive on the same data, either may ask for the copy.
  bool is_new = mapping->creator == scope->number;
  if (is_new && bytes_of(item->range) == bytes_of(mapping->range)) mapping->how |= item->how;
  if (item->how & HOW_TO && (is_new || item->how & HOW_ALWAYS))
    transfer(mapping, item->range, true, item->site);
}

static void exit_item(const Item *item, bool is_structured, bool was_entered) {
  Mapping *mapping = mapping_overlapping(item->range);
  if (!covers(mapping, item->range) || (was_entered && item->how & HOW_IF_PRESENT)) return;
  int *count = is_structured ? &mapping->structured : &mapping->dynamic;
  *count = item->how & HOW_DELETE || !*count ? 0 : *count - 1;
  bool is_last = !mapping->structured && !mapping->dynamic;
  int how = item->how | (mapping->creator == scope->number ? mapping->how & HOW_FROM : 0);
  if (how & HOW_FROM && (is_last || how & HOW_ALWAYS)) transfer(mapping, item->range, false, item->site);
  if (is_last) {
    // What is not copied back is lost through this clause, and not through the one that mapped it.
    if (!(how & HOW_FROM) || bytes_of(item->range) < bytes_of(mapping->range)) mapping->site = item->site;
    unmap(mapping);
  }
}

static void update_item(const Item *item) {
  Mapping *mapping = mapping_of(item);
  if (mapping) transfer(mapping, item->range, item->how & HOW_TO, item->site);
}

// Gives the device's copy of a pointer or descriptor the host's value, as attaching it does.
static void attach(Range range) {
  EACH_KNOWN_CELL(w, range.start, bytes_of(range)) {
    Mapping *mapping = mapping_in(w.cell);
    if (mapping && !(w.cell->state & HOST_STALE)) {
      memcpy(copy_at(mapping, w.at), (void *)w.at, w.size);
      w.cell->state &= ~(DEVICE_STALE | DEVICE_UNSET);
    }
  }
}

// A variable of `declare target` is on the device from the start. In Fortran it is met only later,
// and what the host has written by then is not there.
static void make_resident(Range range, long site) {
  if (!range.start || !bytes_of(range) || mapping_overlapping(range)) return;
  Mapping *mapping = new_mapping(range, site, HOW_ZERO);
  mapping->structured = 1 << 30;
  mapping->creator = 0;
  EACH_CELL(w, range.start, bytes_of(range)) {
    if (w.cell->write.time || !holds(statics, w.at)) w.cell->state |= DEVICE_STALE;
    else memcpy(copy_at(mapping, w.at), (void *)w.at, w.size);
  }
}

// A region gets the host's value of a scalar, also of one that is mapped, and keeps its changes.
static void begin_private(Item *item) {
  Address at = item->range.start;
  size_t bytes = bytes_of(item->range);
  item->saved = __libc_malloc(2 * bytes);
  Mapping *mapping = mapping_overlapping(item->range);
  swap_in(mapping);
  memcpy(item->saved, (void *)at, bytes);
  if (covers(mapping, item->range) && !run.shares_memory) memcpy((void *)at, copy_at(mapping, at), bytes);
  memcpy(item->saved + bytes, (void *)at, bytes);
  EACH_CELL(w, at, bytes) {
    item->cell = *w.cell;
    w.cell->state = DEVICE_ONLY, w.cell->mapping = 0;
  }
}

// Gives the next gang its own copy.
static void reset_private(const Item *item) {
  size_t bytes = bytes_of(item->range);
  if (memcmp((void *)item->range.start, item->saved + bytes, bytes))
    memcpy((void *)item->range.start, item->saved + bytes, bytes);
  forget_accesses((has_two_sides ? DEVICE_SIDE : 0) + item->range.start, bytes);
}

static void end_private(Item *item) {
  Address at = item->range.start;
  size_t bytes = bytes_of(item->range);
  bool is_lost = item->event == EVENT_VARIABLE && memcmp((void *)at, item->saved + bytes, bytes);
  reset_private(item);
  if (memcmp((void *)at, item->saved, bytes)) memcpy((void *)at, item->saved, bytes);
  EACH_CELL(w, at, bytes) w.cell->state = item->cell.state, w.cell->mapping = item->cell.mapping;
  if (is_lost && !mapping_in(&item->cell)) {
    new_record(item->range, item->site);
    EACH_CELL(w, at, bytes) w.cell->state |= HOST_STALE;
  }
  __libc_free(item->saved);
}

// Whether a region must not use memory that is not mapped. Static data may be `declare target`
// without saying so, and compilers map Fortran's arrays and a lambda's captures by themselves.
static bool is_absent(Address at) {
  Scope *device = scope->in.device;
  if (holds(device->stack, at) || holds(thread_stacks, at) || holds(thread_locals, at)) return false;
  if (device->traits & TRAIT_SHARED_MEMORY) return false;
  bool is_captured = holds(device->captures, at), is_static = holds(statics, at);
  bool is_in_array = false, is_behind_pointer = false;
  EACH_ITEM(item, device) {
    if (item->event != EVENT_MAP && holds(item->range, at)) {
      if (item->value != item->range.start) return false;
      is_in_array = true;
    }
    is_in_array |= holds(item->whole, at);
    is_behind_pointer |= item->how & HOW_DANGLES && at - item->value < (is_static ? PAGE : 8);
  }
  if (is_captured || is_in_array || is_behind_pointer) return !is_captured;
  bool is_tolerated = device->traits & (holds(main_stack, at) ? TRAIT_MAPS_STACK : TRAIT_MAPS_HEAP);
  return !is_static && !is_tolerated;
}

// Checks an access against the data environment. Returns whether this run is to disturb it.
static inline bool check_mapping(Walk *w, bool writes, Place here) {
  Cell *cell = w->cell;
  Scope *device = scope->in.device;
  Mapping *mapping = mapping_in(cell);
  int state = cell->state;
  if (device && !mapping && !(state & (DEVICE_ONLY | ON_BOTH)))
    return is_absent(w->at) && report(DEFECT_ABSENT, "the device uses it, and it is not mapped", here,
                                      device->site ? SITE | device->site : 0, -w->at);
  if (!device && state & DEVICE_ONLY)
    return report(DEFECT_ABSENT, "the host uses memory that is on the device", here, 0, 0);
  if (device) swap_in(mapping);
  int stale = device ? DEVICE_STALE : HOST_STALE, unset = device ? DEVICE_UNSET : HOST_UNSET;
  if (writes) {
    cell->state = (state & ~(stale | unset | OVERWRITTEN)) | (!mapping ? 0 : device ? HOST_STALE : DEVICE_STALE);
    return false;
  }
  if (!(state & (stale | unset))) return false;
  long site = cell->mapping ? mappings[cell->mapping].site : 0;
  Place clause = site ? SITE | site : 0;
  if (state & unset)
    return (run.shares_memory || run.zeroes || *(unsigned char *)w->at == 0xfe) &&
           report(DEFECT_UNSET_ON_DEVICE, device ? "the device reads it before anything has set it there"
                  : "the host reads what was copied back, and the device never set that", here, clause, site);
  if (state & OVERWRITTEN)
    return report(DEFECT_STALE, "a copy between host and device has put an old value over the new one", here, clause, site);
  bool are_both_stale = state & DEVICE_STALE && state & HOST_STALE;
  return (!mapping || are_both_stale || copies_differ(mapping, w->at, w->size)) &&
         report(mapping ? DEFECT_STALE : DEFECT_NOT_COPIED_BACK, device ? "the device reads an old value, since the new one was not copied to it"
                : "the host reads an old value, since the device's was not copied back", here, clause, site);
}
