/* The classes of a revision as Doxygen sees them through a Doxyfile. */
#ifndef GB_SESSION_DOXYGEN_CLASSES_H
#define GB_SESSION_DOXYGEN_CLASSES_H

#include "doxygen/class_plan.h"
#include "session/doxygen_setup.h"
#include "source/classes/model.h"
#include "source/names/store.h"

typedef struct gb_doxygen_classes {
	gb_class_model *model;
	gb_class_plan plan;
} gb_doxygen_classes;

/*
 * Borrows the open setup and the store. The listing may be another commit's than the setup's.
 * Release `out` also after a failure.
 */
int gb_doxygen_classes_read(gb_doxygen_classes *out, const gb_doxygen_setup *setup,
                            gb_name_store *store, const gb_listing *listing, gb_error *err);
void gb_doxygen_classes_release(gb_doxygen_classes *classes);

/* A node of the plan's graph, as the model has it. */
gb_class gb_doxygen_class(const gb_doxygen_classes *classes, uint32_t node);

#endif
