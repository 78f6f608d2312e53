# The pretrained models that Stanceflow names, by their names on the Hugging Face hub.
#
# revision:  the commit that is downloaded. Without one, the hub's newest is taken and recorded.
# megabytes: the size of the download.
# languages: what the model can read. `multilingual` stands for every language that its
#            tokenizer covers.

google-bert/bert-base-uncased:
  {revision: 86b5e0934494bd15c9632b12f734a8a67f723594, megabytes: 441, languages: [en]}
google/bert_uncased_L-2_H-128_A-2:
  {revision: 30b0a37ccaaa32f332884b96992754e246e48c5f, megabytes: 18, languages: [en]}
FacebookAI/roberta-base:
  {revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b, megabytes: 502, languages: [en]}
facebook/bart-base:
  {revision: aadd2ab0ae0c8268c7c9693540e9904811f36177, megabytes: 560, languages: [en]}
facebook/bart-large-mnli:
  {revision: d7645e127eaf1aefc7862fd59a17a5aa8558b8ce, megabytes: 1632, languages: [en]}
openai-community/gpt2:
  {revision: 607a30d783dfa663caf39e06633721c8d4cfcd7e, megabytes: 551, languages: [en]}
MoritzLaurer/deberta-v3-base-zeroshot-v2.0:
  {revision: 8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8, megabytes: 378, languages: [en]}
MoritzLaurer/deberta-v3-large-zeroshot-v2.0:
  revision: cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2
  megabytes: 879
  # It was published for English. docs/model_card.md says how the others were chosen.
  languages: [en, ca, da, de, es, fi, fr, it, ja, ko, nl, "no", pl, pt, ro, ru, sv, zh]
MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33:
  {revision: 262ae02f29173eec1c250f90804dc7edc677dcff, megabytes: 150, languages: [en]}
sentence-transformers/all-MiniLM-L6-v2:
  {revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41, megabytes: 92, languages: [en]}
sentence-transformers/all-MiniLM-L12-v2:
  {revision: a50ef00143b4d5391434df20ae11632588ac25be, megabytes: 134, languages: [en]}
sentence-transformers/all-mpnet-base-v2:
  {revision: e8c3b32edf5434bc2275fc9bab85f82640a19130, megabytes: 439, languages: [en]}

# These are not pinned, and their sizes are estimates.
princeton-nlp/sup-simcse-bert-base-uncased: {megabytes: 440, languages: [en]}
vinai/bertweet-base: {megabytes: 540, languages: [en]}
microsoft/deberta-v3-base: {megabytes: 370, languages: [en]}

# Offered in place of a model that cannot read a dataset's language.
sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2:
  {revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42, megabytes: 485, languages: [multilingual]}
FacebookAI/xlm-roberta-base:
  {revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089, megabytes: 1130, languages: [multilingual]}
MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7:
  {revision: b5113eb38ab63efdd7f280f8c144ea8b13f978ce, megabytes: 574, languages: [multilingual]}
