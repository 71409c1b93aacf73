/*
 * libgraphblame: blame for dependency graphs. Include this header and link with what
 * `pkg-config --cflags --libs graphblame` or CMake's `graphblame::graphblame` gives.
 *
 * - A function that can fail returns GB_OK or a negative code, and then describes the failure in
 *   `err`. The library never prints, exits or writes to the repository.
 * - An out-parameter is the caller's to free, and is NULL after a failure. Every other pointer is
 *   borrowed from the object that gave it. Free results before their repository.
 * - A repository and its results belong to one thread at a time; it starts its own workers.
 * - Revisions are spelled as in git, and NULL is HEAD. Paths start at the repository's root.
 * - An index past the end gives NULL or 0.
 */
#ifndef GRAPHBLAME_H
#define GRAPHBLAME_H

#include "graphblame/attribution.h"
#include "graphblame/changes.h"
#include "graphblame/error.h"
#include "graphblame/repository.h"
#include "graphblame/snapshot.h"
#include "graphblame/weights.h"
#include "graphblame/why.h"

#endif
