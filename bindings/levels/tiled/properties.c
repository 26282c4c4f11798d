// Looking up custom properties and classes.
#include "levels/tiled/properties.h"

#include "levels/roles.h"
#include "platform/text.h"

const tree_element *property_find(const tree_element *owner, const char *name) {
    const tree_element *list = element_child(owner, "properties");
    if (!list) return NULL;

    for (const tree_element *property = list->first_child; property; property = property->next)
        if (text_same_any_case(element_string(property, "name"), name)) return property;
    return NULL;
}

const char *property_text(const tree_element *property) {
    if (!property) return "";

    // Tiled writes a value of several lines as the element's text.
    const char *value = element_attribute(property, "value");
    return value ? value : property->text;
}

bool property_is_true(const tree_element *property) { return text_is_true(property_text(property)); }

// Tiled 1.9 calls it `class`. The versions before and after call it `type`, but for layers and tilesets.
const char *element_class(const tree_element *element) {
    const char *name = element_string(element, "class");
    return *name ? name : element_string(element, "type");
}

bool element_is_solid(const tree_element *element) {
    if (role_of_name(element_class(element), 1) == AS_WALL) return true;
    return property_is_true(property_find(element, "collides")) ||
           property_is_true(property_find(element, "solid"));
}

const char *element_collision_hint(const tree_element *element) {
    if (name_suggests_collision(element_class(element))) return element_class(element);

    const tree_element *list = element_child(element, "properties");
    for (const tree_element *property = list ? list->first_child : NULL; property;
         property = property->next) {
        const char *name = element_string(property, "name");
        bool is_flag = property_is_true(property) || text_same_any_case(property_text(property), "false");
        if (is_flag && flag_suggests_collision(name, property_is_true(property))) return name;
    }
    return NULL;
}
