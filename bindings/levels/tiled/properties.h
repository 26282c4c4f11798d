// The custom properties and the classes that a designer gives to things in Tiled, and which of them mean a
// wall. Every element here may be NULL.
#ifndef SKULK_LEVELS_PROPERTIES_H
#define SKULK_LEVELS_PROPERTIES_H

#include "levels/tiled/tree.h"

/// The <property> of `owner` that has this name in any case, or NULL.
const tree_element *property_find(const tree_element *owner, const char *name);

/// A property's value, or "" if it has none.
const char *property_text(const tree_element *property);

/// Whether a property's value says yes.
bool property_is_true(const tree_element *property);

/// The class of a layer, an object, a tile or a tileset, or "" if it has none.
const char *element_class(const tree_element *element);

/// Whether a layer, tile or tileset has a wall's class, or a true `collides` or `solid`.
bool element_is_solid(const tree_element *element);

/// The class, or the name of a property, by which the element seems to be marked as a wall; or NULL.
const char *element_collision_hint(const tree_element *element);

#endif
