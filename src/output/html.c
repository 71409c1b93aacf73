#include "output/html.h"

#include "assets.h"
#include "util/escape.h"
#include "util/path.h"
#include "util/text.h"

#include <strings.h>

static const gb_asset shared_assets[] = {{"page.css", gb_asset_page_css}, {NULL, NULL}};

void gb_html(const gb_writer *writer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (const char *at = format; *at != '\0';) {
		const size_t plain = strcspn(at, "%");

		gb_buf_add(writer->out, at, plain);
		at += plain;
		if (*at == '\0')
			break;
		if (at[1] == 's')
			gb_put_xml(writer->out, va_arg(arguments, const char *));
		else if (at[1] == 'u')
			gb_buf_printf(writer->out, "%u", va_arg(arguments, unsigned));
		else if (at[1] == 'z')
			gb_buf_printf(writer->out, "%zu", va_arg(arguments, size_t));
		else
			gb_buf_putc(writer->out, '%');
		at += at[1] == 'z' ? 3 : 2;
	}
	va_end(arguments);
}

static void write_styles(const gb_writer *writer, const gb_page *page, const gb_asset *assets)
{
	for (; assets != NULL && assets->name != NULL; assets++) {
		if (!gb_ends_with(assets->name, ".css"))
			continue;
		if (page->asset_folder != NULL)
			gb_html(writer, "<link rel=\"stylesheet\" href=\"%s%s\">\n", page->asset_folder,
			        assets->name);
		else
			gb_buf_printf(writer->out, "<style>\n%s</style>\n", assets->text);
	}
}

static void write_scripts(const gb_writer *writer, const gb_page *page, const gb_asset *assets)
{
	for (; assets != NULL && assets->name != NULL; assets++) {
		if (!gb_ends_with(assets->name, ".js"))
			continue;
		if (page->asset_folder != NULL)
			gb_html(writer, "<script src=\"%s%s\"></script>\n", page->asset_folder, assets->name);
		else
			gb_buf_printf(writer->out, "<script>\n%s</script>\n", assets->text);
	}
}

static void write_trail(const gb_writer *writer, const gb_crumb *trail)
{
	gb_html(writer, "<nav class=\"trail\" aria-label=\"Breadcrumb\"><ol>");
	for (; trail->label != NULL; trail++) {
		if (trail->href != NULL)
			gb_html(writer, "<li><a href=\"%s\">%s</a></li>", trail->href, trail->label);
		else
			gb_html(writer, "<li>%s</li>", trail->label);
	}
	gb_html(writer, "</ol></nav>");
}

void gb_html_begin(const gb_writer *writer, const gb_page *page)
{
	gb_html(writer,
	        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	        "<meta http-equiv=\"Content-Security-Policy\" "
	        "content=\"default-src 'self' 'unsafe-inline' data: file:\">\n"
	        "<meta name=\"generator\" content=\"graphblame " GB_VERSION "\">\n"
	        "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n",
	        page->title);
	write_styles(writer, page, shared_assets);
	write_styles(writer, page, page->assets);
	gb_html(writer, "</head>\n<body>\n<a class=\"skip\" href=\"#content\">Skip to content</a>\n"
	                "<header class=\"masthead\"><span class=\"brand\">graphblame</span>");
	if (page->trail != NULL)
		write_trail(writer, page->trail);
	gb_html(writer, "</header>\n<main id=\"content\" class=\"%s\">\n",
	        page->wide ? "wide" : "column");
}

void gb_html_end(const gb_writer *writer, const gb_page *page)
{
	gb_html(writer, "</main>\n");
	write_scripts(writer, page, page->assets);
	gb_html(writer, "</body>\n</html>\n");
}

static int write_asset_list(const gb_folder *folder, const char *prefix, const gb_asset *assets,
                            gb_error *err)
{
	gb_buf name = {0};
	int rc = GB_OK;

	for (; assets != NULL && assets->name != NULL; assets++) {
		gb_buf_truncate(&name, 0);
		gb_buf_printf(&name, "%s%s", prefix, assets->name);
		GB_STEP(gb_buf_status(&name));
		GB_STEP(gb_folder_write(folder, name.data, assets->text, strlen(assets->text), err));
	}
done:
	gb_buf_release(&name);
	return rc;
}

int gb_html_write_assets(const gb_folder *folder, const char *prefix, const gb_asset *assets,
                         gb_error *err)
{
	GB_TRY(write_asset_list(folder, prefix, shared_assets, err));
	return write_asset_list(folder, prefix, assets, err);
}

void gb_html_link(const gb_writer *writer, gb_link link, const char *label)
{
	if (writer->links == NULL) {
		gb_put_xml(writer->out, label);
		return;
	}
	gb_html(writer, "<a href=\"");
	gb_put_link(writer->out, writer->links, link);
	gb_html(writer, "\">%s</a>", label);
}

void gb_put_base64(gb_buf *out, const char *bytes, size_t size)
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < size; at += 3) {
		const size_t taken = GB_MIN(size - at, (size_t)3);
		char group[4] = {'=', '=', '=', '='};
		uint32_t bits = 0;

		for (size_t i = 0; i < taken; i++)
			bits |= (uint32_t)(uint8_t)bytes[at + i] << (16 - 8 * i);
		for (size_t i = 0; i <= taken; i++)
			group[i] = digits[(bits >> (18 - 6 * i)) & 63];
		gb_buf_add(out, group, sizeof group);
	}
}

void gb_html_inline_svg(const gb_writer *writer, const char *svg, size_t size,
                        const char *description)
{
	gb_html(writer, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,", description);
	gb_put_base64(writer->out, svg, size);
	gb_html(writer, "\">");
}

void gb_html_inline_image(const gb_writer *writer, const char *path, const char *bytes, size_t size,
                          const char *attributes)
{
	/* Browsers tell the kinds of bitmap apart by their content. */
	const bool is_svg = strcasecmp(gb_path_extension(path), "svg") == 0;

	gb_html(writer, "<img alt=\"The graph in %s\"", gb_path_basename(path));
	gb_buf_puts(writer->out, attributes);
	gb_html(writer, " src=\"data:image/%s;base64,", is_svg ? "svg+xml" : "png");
	gb_put_base64(writer->out, bytes, size);
	gb_html(writer, "\">");
}
