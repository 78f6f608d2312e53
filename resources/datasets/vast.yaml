name: VAST
order: 6
credit: Allaway and McKeown
terms: No licence is stated
language: en
classes: [against, favor, none]
metric: macro_f1

texts:
  train:
    file: vast/vast_train.zip
    # `topic_str` is worded as the test part's topics are. Where a comment was paired with an unrelated
    # topic, `new_topic` still has the related one. `text` and `topic` hold token lists.
    columns: {text: post, target: topic_str, stance: label}
    only: {} # All of it is learnt from, whichever rows are tested.
  validation: vast/raw_val_all_onecol.csv
  test: vast/raw_test_all_onecol.csv
columns: {text: Tweet, target: Target 1, stance: Stance 1}
labels: {0: against, 1: favor, 2: none}

# `seen?` is 1 if the train part has the row's topic, and 0 if it does not.
each:
  overall: {name: All}
  zero_shot: {name: Zero-shot, only: {"seen?": 0}}
  few_shot: {name: Few-shot, only: {"seen?": 1}}

downloads:
  vast/vast_train.zip:
    url: https://raw.githubusercontent.com/HITSZ-HLT/JointCL/0aa1f800824734a4dbac08ac29b1782a6344cfd4/datasets/VAST/vast_train.zip
    sha256: e8e3639ae80728bf6f14819a0427375a4051356e5163ce1406560b767a35e433
    bytes: 2568655
  vast/raw_val_all_onecol.csv:
    url: https://raw.githubusercontent.com/chenyez/TTS/1231ed934fc1780cafd2405c331151d2822af578/TTS_zeroshot/data/raw_val_all_onecol.csv
    sha256: d9edc3992f6519771bc641a4f7f631960698e6ac67463f0b86aba42095029255
    bytes: 1246048
  vast/raw_test_all_onecol.csv:
    url: https://raw.githubusercontent.com/chenyez/TTS/1231ed934fc1780cafd2405c331151d2822af578/TTS_zeroshot/data/raw_test_all_onecol.csv
    sha256: a6fc2597a371469cb2bc028bcb9c5e02491061398ddf7e3cc77d1fc6b060d4c1
    bytes: 1851331
