# `make demo`: the whole chain on an invented dispute, with one small model in place of all others.

results: results/demo
topics: [drinks]
datasets:
  drinks:
    name: Tea or coffee
    subject: tea and coffee
    synthetic: true
    dumps: ["stanceflow:sample/submissions.ndjson", "stanceflow:sample/comments.ndjson"]
    subreddits: [SyntheticTeaOrCoffee]
    flairs: stanceflow:sample/flairs.csv
backbones:
  google-bert/bert-base-uncased: &small sentence-transformers/all-MiniLM-L6-v2
  FacebookAI/roberta-base: *small
  princeton-nlp/sup-simcse-bert-base-uncased: *small
  sentence-transformers/all-mpnet-base-v2: *small
  sentence-transformers/all-MiniLM-L12-v2: *small
