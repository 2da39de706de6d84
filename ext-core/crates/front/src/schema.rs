//! JSON Schemas in the narrow form that every MCP client accepts: inlined, typed, and without unions.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

pub type Schema = Map<String, Value>;

const KEYWORDS: &[&str] = &[
    "type",
    "title",
    "description",
    "enum",
    "properties",
    "required",
    "items",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
];

pub fn of<T: JsonSchema>() -> Schema {
    let generator = SchemaSettings::draft07().with(|it| it.inline_subschemas = true).into_generator();
    let mut schema = narrow(generator.into_root_schema_for::<T>().to_value(), true);
    schema.retain(|keyword, _| keyword != "description" && keyword != "title");
    schema.entry("properties").or_insert(json!({}));
    schema.entry("required").or_insert(json!([]));
    schema
}

/// A `title` is an argument's help in the shell.
fn narrow(schema: Value, keeps_titles: bool) -> Schema {
    let Value::Object(mut schema) = schema else { return Schema::new() };
    schema.retain(|keyword, _| KEYWORDS.contains(&keyword.as_str()) && (keeps_titles || keyword != "title"));
    for (keyword, value) in &mut schema {
        match (keyword.as_str(), value) {
            ("type", value @ Value::Array(_)) => *value = value[0].take(),
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("items", items) => *items = narrow(items.take(), keeps_titles).into(),
            ("properties", Value::Object(properties)) => {
                properties
                    .values_mut()
                    .for_each(|property| *property = narrow(property.take(), keeps_titles).into());
            }
            _ => {}
        }
    }
    schema
}

/// Makes the objects at these JSON pointers plain: their descriptions point to the full shape.
pub fn abridge(schema: Schema, repeated: &[&str]) -> Schema {
    let mut schema = Value::Object(schema);
    for pointer in repeated {
        if let Some(Value::Object(shape)) = schema.pointer_mut(pointer) {
            shape.retain(|keyword, _| keyword == "type" || keyword == "description");
        }
    }
    without_bounds(&mut schema);
    narrow(schema, false)
}

/// Few calls come near a bound, and those get an error that names it.
fn without_bounds(schema: &mut Value) {
    let Some(shape) = schema.as_object_mut() else { return };
    shape.retain(|keyword, value| {
        !(value.is_number() && ["minimum", "maximum", "minLength", "maxLength"].contains(&keyword.as_str()))
    });
    shape.values_mut().for_each(without_bounds);
}

pub fn properties(schema: &Schema) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

pub fn required(schema: &Schema) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// One flat object for all, as clients take no unions. The properties of `parts` come after the first `lead` of `common`.
/// Of those with one name, the first that has a description stands.
pub fn merged<'s>(mut common: Schema, lead: usize, parts: impl Iterator<Item = &'s Schema>) -> Schema {
    let mut all: Schema =
        properties(&common).take(lead).map(|(name, shape)| (name.clone(), shape.clone())).collect();
    for (name, shape) in parts
        .flat_map(properties)
        .map(|(name, shape)| (name.clone(), shape.clone()))
        .chain(properties(&common).map(|(name, shape)| (name.clone(), shape.clone())))
    {
        if all
            .get(&name)
            .is_none_or(|known| known.get("description").is_none() && shape.get("description").is_some())
        {
            all.insert(name, shape);
        }
    }
    common.insert("properties".into(), all.into());
    common
}

/// Gives the object at a JSON pointer more keywords.
pub fn amend(schema: Schema, pointer: &str, keywords: Schema) -> Schema {
    let mut schema = Value::Object(schema);
    schema
        .pointer_mut(pointer)
        .and_then(Value::as_object_mut)
        .into_iter()
        .for_each(|shape| shape.extend(keywords.clone()));
    if let Value::Object(schema) = schema { schema } else { Schema::new() }
}

pub fn choices<'n>(names: impl Iterator<Item = &'n str>) -> Schema {
    Schema::from_iter([("enum".to_owned(), names.collect())])
}
