"""Makes tests/search/tiny: small models with seeded random weights, and what transformers computes with them.

    pip install torch transformers && python tests/search/make_tiny_models.py

The tests of host/src/semantic/inference compare their own results with expected.json.
"""

import json
import shutil
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

FOLDER = Path(__file__).parent / "tiny"
QUERY = "log out"
TEXTS = ["Sign off", "Delete the account, and all that it holds.", "Café 検索", "a [SEP] b <|im_end|> c"]
BERT_PREFIX = "Represent this sentence for searching relevant passages: "
QWEN_PREFIX = "Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery:"
OPENING = (
    "<|im_start|>system\nJudge whether the Document meets the requirements based on the Query and the Instruct "
    'provided. Note that the answer can only be "yes" or "no".<|im_end|>\n<|im_start|>user\n'
)
CLOSING = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n"
TASK = "Given a search on a web page, find the control, heading or passage that is meant"
SIZES = {"hidden_size": 16, "intermediate_size": 24, "num_hidden_layers": 2, "num_attention_heads": 4}


def numbered(tokens: list[str]) -> dict[str, int]:
    return {token: number for number, token in enumerate(tokens)}


def bert_tokenizer() -> Tokenizer:
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    letters = list("abcdefghijklmnopqrstuvwxyz0123456789")
    words = BERT_PREFIX.lower().replace(":", "").split()
    vocabulary = numbered([*special, *letters, *(f"##{letter}" for letter in letters), *",.:[]", *words])
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(special)
    return tokenizer


def qwen_tokenizer(ends_texts: bool) -> Tokenizer:
    merges = [("y", "e"), ("ye", "s"), ("n", "o"), ("Ġ", "t"), ("h", "e")]
    vocabulary = numbered([*sorted(pre_tokenizers.ByteLevel.alphabet()), *("".join(pair) for pair in merges)])
    tokenizer = Tokenizer(models.BPE(vocabulary, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.add_special_tokens(["<|endoftext|>", "<|im_start|>", "<|im_end|>"])
    if ends_texts:
        end = ("<|endoftext|>", tokenizer.token_to_id("<|endoftext|>"))
        tokenizer.post_processor = processors.TemplateProcessing(single="$A <|endoftext|>", special_tokens=[end])
    return tokenizer


def save(name: str, kind: type, config: transformers.PretrainedConfig, tokenizer: Tokenizer, **options):
    """Saves a model, and loads it again as its users would."""
    torch.manual_seed(len(name))
    model = kind(config)
    with torch.no_grad():
        for weights in model.parameters():
            weights.add_(torch.randn_like(weights) * 0.3)
    model.to(options.pop("dtype", torch.float32)).save_pretrained(FOLDER / name, **options)
    (FOLDER / name / "generation_config.json").unlink(missing_ok=True)
    tokenizer.save(str(FOLDER / name / "tokenizer.json"), pretty=False)
    tokenizer.encode_special_tokens = True
    return kind.from_pretrained(FOLDER / name, dtype=torch.float32).eval()


def write(path: Path, value: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False) + "\n", encoding="utf-8")


def vectors(model, tokenizer: Tokenizer, prefix: str, position: int) -> dict:
    def embed(text: str) -> list[float]:
        state = model(torch.tensor([tokenizer.encode(text).ids])).last_hidden_state[0, position]
        return [round(value, 6) for value in torch.nn.functional.normalize(state, dim=0).tolist()]

    return {"query": embed(prefix + QUERY), "texts": [embed(text) for text in TEXTS]}


def bert_embedder() -> dict:
    tokenizer = bert_tokenizer()
    config = transformers.BertConfig(vocab_size=tokenizer.get_vocab_size(), max_position_embeddings=128, **SIZES)
    model = save("bert", transformers.BertModel, config, tokenizer)
    write(FOLDER / "bert/1_Pooling/config.json", {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False})
    write(FOLDER / "bert/config_sentence_transformers.json", {"prompts": {"query": BERT_PREFIX}})
    return vectors(model, tokenizer, BERT_PREFIX, 0)


def bert_reranker() -> list[float]:
    tokenizer = bert_tokenizer()
    size = tokenizer.get_vocab_size()
    config = transformers.BertConfig(vocab_size=size, max_position_embeddings=128, num_labels=1, **SIZES)
    model = save("bert-reranker", transformers.BertForSequenceClassification, config, tokenizer)
    pairs = [tokenizer.encode(QUERY, text) for text in TEXTS]
    logits = [model(torch.tensor([pair.ids]), token_type_ids=torch.tensor([pair.type_ids])).logits for pair in pairs]
    return [round(logit.sigmoid().item(), 6) for logit in logits]


def qwen_config(tokenizer: Tokenizer) -> transformers.PretrainedConfig:
    size = tokenizer.get_vocab_size()
    return transformers.Qwen3Config(
        vocab_size=size, num_key_value_heads=2, head_dim=8, tie_word_embeddings=True, rope_theta=1e6, **SIZES
    )


def qwen_embedder() -> dict:
    tokenizer = qwen_tokenizer(ends_texts=True)
    model = save("qwen3", transformers.Qwen3Model, qwen_config(tokenizer), tokenizer, dtype=torch.bfloat16)
    return vectors(model, tokenizer, QWEN_PREFIX, -1)


def qwen_reranker() -> list[float]:
    tokenizer = qwen_tokenizer(ends_texts=False)
    opening, closing = tokenizer.encode(OPENING).ids, tokenizer.encode(CLOSING).ids
    options = {"dtype": torch.bfloat16, "max_shard_size": "12KB"}
    model = save("qwen3-reranker", transformers.Qwen3ForCausalLM, qwen_config(tokenizer), tokenizer, **options)

    def chance(text: str) -> float:
        asked = tokenizer.encode(f"<Instruct>: {TASK}\n<Query>: {QUERY}\n<Document>: {text}").ids
        logits = model(torch.tensor([opening + asked + closing])).logits[0, -1]
        return round(logits[[tokenizer.token_to_id("no"), tokenizer.token_to_id("yes")]].softmax(0)[1].item(), 6)

    return [chance(text) for text in TEXTS]


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    with torch.no_grad():
        expected = {
            "transformers": transformers.__version__,
            "query": QUERY,
            "texts": TEXTS,
            "embedders": {"bert": bert_embedder(), "qwen3": qwen_embedder()},
            "rerankers": {"bert-reranker": bert_reranker(), "qwen3-reranker": qwen_reranker()},
        }
    write(FOLDER / "expected.json", expected)
