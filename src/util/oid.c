#include "util/oid.h"

#include "util/text.h"

gb_oid_text gb_oid_hex(const gb_oid *id)
{
	static const char digits[] = "0123456789abcdef";
	gb_oid_text hex = {{0}};

	for (size_t i = 0; i < GB_OID_SIZE; i++) {
		hex.text[2 * i] = digits[id->bytes[i] >> 4];
		hex.text[2 * i + 1] = digits[id->bytes[i] & 15];
	}
	return hex;
}

gb_oid_text gb_oid_short(const gb_oid *id)
{
	gb_oid_text hex = gb_oid_hex(id);

	hex.text[GB_OID_SHORT_SIZE] = '\0';
	return hex;
}

bool gb_oid_parse(gb_oid *out, const char *hex)
{
	for (size_t i = 0; i < GB_OID_SIZE; i++) {
		const int high = gb_hex_value(hex[2 * i]);
		const int low = high < 0 ? -1 : gb_hex_value(hex[2 * i + 1]);

		if (low < 0)
			return false;
		out->bytes[i] = (uint8_t)(high * 16 + low);
	}
	return true;
}
