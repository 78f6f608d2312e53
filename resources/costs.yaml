# Rough costs of jobs, for the console's estimate of a run's length. They change no result.
# Times are CPU seconds on one core of an AMD EPYC with AVX-512. Each job's log ends with its own.

thread_scaling: 0.75 # A job with n threads is n to this power times as fast.

# What a job costs whatever its data. A job that asks an LLM counts as `llm` in the progress.
rules:
  other: 1.3
  download: 0.7
  fetch_backbone: 3
  embed: 7
  embed_texts: 7
  stage: 7
  label_texts: 7
  label_users: 7
  prepare_sheet: 7
  general_sample: 45
  general_adapter: 400
  general_models: 10
  significance: 3
  compare: 10
  llm: 120

# A dataset's size is known only as the bytes of its files before a run.
bytes_per_token: {other: 5, .json: 10, .ndjson: 20, .jsonl: 20, .xlsx: 2.5, .parquet: 3, .gz: 2}
bytes: {from_the_api: 2000000, kept_of_a_dump: 20000000}

# The time in which a model reads a thousand tokens.
models:
  other: 1.3
  google-bert/bert-base-uncased: 1.3
  FacebookAI/roberta-base: 1.3
  princeton-nlp/sup-simcse-bert-base-uncased: 1.3
  vinai/bertweet-base: 1.3
  sentence-transformers/all-mpnet-base-v2: 1.4
  sentence-transformers/all-MiniLM-L12-v2: 0.35
  sentence-transformers/all-MiniLM-L6-v2: 0.18
  google/bert_uncased_L-2_H-128_A-2: 0.015
  microsoft/deberta-v3-base: 1.5
  MoritzLaurer/deberta-v3-base-zeroshot-v2.0: 1.5
  MoritzLaurer/deberta-v3-large-zeroshot-v2.0: 1.5 # In 8-bit integers, and without its top layers.
  facebook/bart-base: 1.3
  facebook/bart-large-mnli: 4.5
  openai-community/gpt2: 1.3

# How many times a stage, the setting `history` or `model: fast` reads its dataset, if not once.
passes: {document_means: 0.6, document_poolers: 0.6, nodes: 0.1, history: 4, fast: 0.14}

# A method takes the first entry whose key is part of its `method`. Any other is `on_gpu` if its
# definition sets `gpu`, and else `other`. After `start`, an epoch costs `fit` passes over the
# dataset and predicting costs `predict`. A pass costs `seconds` for each thousand tokens, times the
# model's own figure where the definition sets `gpu`.
methods:
  gnn.han: &attention {start: 4, seconds: 0.0012, fit: 1, predict: 1}
  gnn.hetero2net: *attention
  gnn.h2gformer: *attention
  .gnn.: {start: 4, seconds: 0.00022, fit: 1, predict: 1}
  users.fusion: {start: 2.5, seconds: 0.016, fit: 1, predict: 0.05}
  texts.fusion: {start: 2, seconds: 0.04, fit: 1, predict: 0.1}
  users.finetuned: {start: 7, fit: 4, predict: 0.15} # Its three epochs are not among its settings.
  .words.: {start: 6, seconds: 0.02, fit: 1, predict: 0.1}
  general.method: {start: 7, fit: 0, predict: 0.15}
  general.tuned: {start: 15, fit: 1.1, predict: 0.15}
  general.adapted: {start: 7, fit: 0.2, predict: 0.15}
  texts.nli: {start: 7, fit: 0, predict: 1}
  branch_bert: &whole_chains {start: 7, seconds: 4, fit: 2.7, predict: 0.15}
  glan: *whole_chains
  llm_cran: *whole_chains
  on_gpu: {start: 7, fit: 2.7, predict: 0.15}
  other: {start: 1.7, seconds: 0.0005, fit: 1, predict: 1}
