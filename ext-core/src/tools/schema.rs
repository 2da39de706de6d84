//! JSON Schemas in the narrow form that every MCP client accepts: inlined, typed, and without unions.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value, json};

pub type Schema = Map<String, Value>;

const KEYWORDS: &[&str] = &[
    "type",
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
    let mut schema = narrow(generator.into_root_schema_for::<T>().to_value());
    schema.shift_remove("description");
    schema.entry("properties").or_insert(json!({}));
    schema.entry("required").or_insert(json!([]));
    schema
}

fn narrow(schema: Value) -> Schema {
    let Value::Object(mut schema) = schema else { return Schema::new() };
    schema.retain(|keyword, _| KEYWORDS.contains(&keyword.as_str()));
    for (keyword, value) in &mut schema {
        match (keyword.as_str(), value) {
            ("type", value @ Value::Array(_)) => *value = value[0].take(),
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("items", items) => *items = narrow(items.take()).into(),
            ("properties", Value::Object(properties)) => {
                properties.values_mut().for_each(|property| *property = narrow(property.take()).into());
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
    narrow(schema)
}
