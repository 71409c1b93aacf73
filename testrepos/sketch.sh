#!/usr/bin/env bash
# testrepos/sketch.sh DIR: a small C++ library whose releases commit real Doxygen output.
#
#   v1.0  shapes, a canvas, a rasteriser
#   v1.1  error.h starts to include log.h, and with it <iostream>; polygon.h is added
#   v2.0  point.h moves; error.h drops <string>; canvas.h needs a private header; a cycle closes
#   v2.1  reordered includes move many boxes, and one include is new
#   main  one more include, and the committed graphs are stale
set -euo pipefail
# shellcheck source=testrepos/lib.sh
. "$(dirname "$0")/lib.sh"
new_repo "$1"

# header PATH BODY INCLUDE...
header() {
	local path=$1 body=$2
	shift 2
	write "$path" '#pragma once' "${@/#/#include }" '' "$body"
}

# unit PATH INCLUDE...
unit() {
	local path=$1
	shift
	write "$path" "${@/#/#include }"
}

release() {
	rm -rf docs/html
	doxygen docs/Doxyfile >/dev/null 2>&1
	commit "Regenerate the documentation for $1" 'Build Server'
	git tag "$1"
	tick 30
}

write docs/Doxyfile 'PROJECT_NAME = sketch' 'INPUT = include src' 'RECURSIVE = YES' \
	'INCLUDE_PATH = include src' 'OUTPUT_DIRECTORY = docs' 'EXTRACT_ALL = YES' \
	'CASE_SENSE_NAMES = NO' 'GENERATE_LATEX = NO' 'SEARCHENGINE = NO' 'QUIET = YES' \
	'HAVE_DOT = YES' 'DOT_IMAGE_FORMAT = svg' 'DOT_MULTI_TARGETS = YES'
write .graphblame '[sources]' $'\tincludePath = include' $'\tincludePath = src' \
	$'\tpublic = include/' '[rule "public-stays-public"]' $'\tfrom = include/*' $'\tforbid = src/*'
header include/sketch/error.h 'struct Error { int code; };' '<string>'
header include/sketch/point.h 'struct Point { double x, y; };' '<cmath>'
header include/sketch/shape.h 'struct Shape { Point origin; virtual ~Shape(); };' \
	'"sketch/error.h"' '"sketch/point.h"'
header include/sketch/circle.h 'struct Circle : Shape { double radius; };' '"sketch/shape.h"'
unit src/circle.cpp '"sketch/circle.h"'
unit src/shape.cpp '"sketch/shape.h"'
commit 'Add shapes'

header include/sketch/canvas.h 'struct Canvas { std::vector<Shape *> shapes; };' \
	'"sketch/shape.h"' '<vector>'
header src/render/raster.h 'struct Raster { Point size; };' '"sketch/point.h"' '<cstdint>'
unit src/render/raster.cpp '"raster.h"' '"sketch/circle.h"'
unit src/canvas.cpp '"sketch/canvas.h"' '"render/raster.h"'
commit 'Draw shapes on a canvas' 'Bo Builder'
release v1.0

header include/sketch/format.h 'template <class T> void format(const T &value);' '<sstream>'
header include/sketch/log.h 'void log_line(const char *text);' '"sketch/format.h"' '<iostream>'
unit src/log.cpp '"sketch/log.h"'
commit 'Add a logger' 'Di Debugger'
header include/sketch/error.h 'struct Error { int code; };' '"sketch/log.h"' '<string>'
commit 'Log every error' 'Di Debugger'
header include/sketch/polygon.h 'struct Polygon : Shape { std::vector<Point> corners; };' \
	'"sketch/shape.h"' '<vector>'
unit src/render/raster.cpp '"raster.h"' '"sketch/circle.h"' '"sketch/polygon.h"'
commit 'Add polygons'
release v1.1

mkdir include/sketch/geometry
git mv include/sketch/point.h include/sketch/geometry/
sed -i 's|sketch/point.h|sketch/geometry/point.h|' include/sketch/shape.h src/render/raster.h
commit 'Move point.h to geometry/'
sed -i '/<string>/d' include/sketch/error.h
commit 'Drop an unused include' 'Bo Builder'
header include/sketch/canvas.h 'struct Canvas { std::vector<Shape *> shapes; Raster cache; };' \
	'"render/raster.h"' '"sketch/shape.h"' '<vector>'
commit 'Cache the raster in the canvas' 'Bo Builder'
header include/sketch/format.h 'template <class T> void format(const T &value);' \
	'"sketch/error.h"' '<sstream>'
commit 'Report formatting errors' 'Di Debugger'
release v2.0

header include/sketch/shape.h 'struct Shape { Point origin; virtual ~Shape(); };' \
	'"sketch/geometry/point.h"' '"sketch/error.h"'
commit 'Reorder includes'
unit src/log.cpp '"sketch/log.h"' '<ctime>'
commit 'Log the time' 'Di Debugger'
release v2.1

header include/sketch/circle.h 'struct Circle : Shape { double radius; Polygon outline; };' \
	'"sketch/polygon.h"' '"sketch/shape.h"'
commit 'Approximate circles by polygons'
