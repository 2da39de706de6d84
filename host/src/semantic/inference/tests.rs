//! Against what Python's transformers gives for the same weights. See tests/search/make_tiny_models.py.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Expected {
    query: String,
    texts: Vec<String>,
    embedders: BTreeMap<String, Vectors>,
    rerankers: BTreeMap<String, Vec<f32>>,
}

#[derive(Deserialize)]
struct Vectors {
    query: Vec<f32>,
    texts: Vec<Vec<f32>>,
}

fn tiny(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../tests/search/tiny", name].iter().collect()
}

fn expected() -> Expected {
    serde_json::from_slice(&std::fs::read(tiny("expected.json")).unwrap()).unwrap()
}

fn assert_close(name: &str, got: &[f32], wanted: &[f32]) {
    let is_close = got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 2e-4);
    assert!(is_close, "{name}:\n{got:?}\n{wanted:?}");
}

#[test]
fn embedders_agree_with_transformers() {
    let Expected { query, texts, embedders, .. } = expected();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    for name in ["bert", "qwen3"] {
        let embedder = Embedder::load(&tiny(name)).unwrap();
        assert_close(name, &embedder.query(&query).unwrap(), &embedders[name].query);
        assert_close(name, &embedder.texts(&texts).unwrap().concat(), &embedders[name].texts.concat());
    }
}

#[test]
fn rerankers_agree_with_transformers() {
    let Expected { query, texts, rerankers, .. } = expected();
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    for name in ["bert-reranker", "qwen3-reranker"] {
        let chances = Reranker::load(&tiny(name)).unwrap().chances(&query, &texts).unwrap();
        assert_close(name, &chances, &rerankers[name]);
    }
}

#[test]
fn texts_longer_than_a_model_takes_are_cut() {
    let long = "word ".repeat(400);
    assert_eq!(Embedder::load(&tiny("bert")).unwrap().query(&long).unwrap().len(), 16);
    assert_eq!(Reranker::load(&tiny("bert-reranker")).unwrap().chances(&long, &[&long]).unwrap().len(), 1);
}

#[test]
fn an_embedder_is_refused_as_a_reranker() {
    assert!(matches!(Reranker::load(&tiny("bert")), Err(Error::Unsupported(_))));
}
