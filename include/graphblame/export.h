/* Marks what the library exports. */
#ifndef GRAPHBLAME_EXPORT_H
#define GRAPHBLAME_EXPORT_H

#ifdef __cplusplus
#define GB_API extern "C" __attribute__((visibility("default")))
#else
#define GB_API __attribute__((visibility("default")))
#endif

#endif
