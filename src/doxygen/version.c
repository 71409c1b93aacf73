#include "doxygen/version.h"

#include <ctype.h>
#include <stdio.h>

/* One or two digits. */
static const char *parse_part(uint32_t *out, const char *text)
{
	size_t size = 0;

	for (*out = 0; isdigit((unsigned char)text[size]); size++) {
		if (size == 2)
			return NULL;
		*out = *out * 10 + (uint32_t)(text[size] - '0');
	}
	return size > 0 ? text + size : NULL;
}

const char *gb_doxygen_version_parse(gb_doxygen_version *out, const char *text)
{
	uint32_t major = 0;
	uint32_t minor = 0;
	uint32_t patch = 0;

	text = parse_part(&major, text);
	if (text == NULL || major == 0 || *text != '.')
		return NULL;
	text = parse_part(&minor, text + 1);
	if (text != NULL && text[0] == '.' && isdigit((unsigned char)text[1]))
		text = parse_part(&patch, text + 1);
	if (text != NULL)
		*out = GB_DOXYGEN(major, minor, patch);
	return text;
}

gb_doxygen_version_text gb_doxygen_version_format(gb_doxygen_version version)
{
	gb_doxygen_version_text out;

	snprintf(out.text, sizeof out.text, "%u.%u.%u", version / 10000, version / 100 % 100,
	         version % 100);
	return out;
}
