# What the general model learns from. docs/model_card.md says how to train it again.

# `samples` are the pairs of a text and a target that are drawn from each corpus's train and
# validation parts. One adapter is tuned without each group of `held_out`, and `file` is their mean.
# A corpus is scored by the first group that has it.
families:
  large:
    file: model.safetensors
    without: without_{group}.safetensors
    tuning: {rank: 6}
    samples:
      sem16: 2000
      covid19: 1400
      argmin: 1800
      vast: 1500
      pstance: 900
      argkp: 600
      perspectrum: 900
      mtcsd: 1800
      agreement: 1200 # A reply's target is its parent.
      catalonia: 300
      ruarg: 450
      cstance: 450
      zscsd: 400
    # Corpora of one kind are in different groups, so that each adapter has met every kind.
    held_out:
      sem16: [sem16, argkp, catalonia]
      mtcsd: [mtcsd, pstance, cstance, zscsd]
      vast: [vast, argmin]
      covid19: [covid19, argmin, ruarg]
      # These cover so many subjects that little is left to learn from.
      topics: [vast, perspectrum, agreement]
    # Each has a file of its own, in which the weights of earlier turns come from the other.
    threads: [mtcsd, zscsd]
  # For the languages that resources/backbones.yaml does not list for the large one.
  multilingual:
    file: multilingual.safetensors
    settings:
      backbone: MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
      states: [[1.0, first], [1.0, question]]
    tuning: {learning_rate: 0.0002}
    samples:
      sem16: 1000
      argmin: 500
      vast: 500
      pstance: 300
      argkp: 400
      perspectrum: 600
      catalonia: 500
      ruarg: 700
      cstance: 900
      zscsd: 700
    held_out:
      es: [catalonia]
      ru: [ruarg]
      zh: [cstance, zscsd]

# ArgMin's `none` means that a sentence gives no argument, even if it takes a side.
only_sides: [argmin]

# Subjects that several corpora share under different words. If a held-out corpus is scored on a
# target that matches one of these, no target that matches it is learnt from.
subjects:
  - trump
  - biden
  - clinton|hillary
  - sanders|bernie
  - abortion|pro.?life\b|pro.?choice
  - atheis
  - climate|global warming|emissions|kyoto
  - feminis
  - \bclon(e|ing)
  - death penalty|capital punishment|execution
  - \b(hand)?guns?\b|firearm|bear arms|(second|2nd) amendment|assault (weapon|rifle)
  - marijuana|cannabis
  - (minimum|living) wage
  - nuclear (energy|power|plant|reactor)|^nuclear$
  - uniforms?\b
  - bitcoin|cryptocurrenc
  - tesla
  - spacex
  - \bmasks?\b|маск|口罩
  - fauci
  - vaccin|вакцин|疫苗
  - stay.at.home|quarantin|карантин
  - assisted suicide|euthanasia|right to die
  - prostitut|sex work
  - home.?school
  - affirmative action
  - (compulsory|mandatory) voting|voting .*(compulsory|mandatory)
  - flag burning|burn.* flag
  - guantanamo
  - nuclear weapon
  - child (actor|perform)|children .*perform
  - intellectual property|copyright|patent
  - space exploration
  - sex selection|gender selection
  - women .*combat
  - retirement
  - celibacy
  - private military|mercenar
  - austerity
  - social media
