title: "Table 4: ablations of LSD, in percent"
kind: scores
reference: lsd
parts_of: lsd
prompting: [lsd, lsd_k1, lsd_direct, lsd_k0, lsd_coded]
columns:
  [sem16/atheism, sem16/climate, sem16/feminism, sem16/clinton, sem16/abortion, sem16/trump,
   covid19/masks, covid19/fauci, covid19/schools, covid19/home]
notes:
  - Sem16 is scored by F_avg, and COVID-19 by macro-F1.
  - >-
    The paper's p1 is k = 1, and its p2 has no reasoner. For k = 1 on masks it prints 67.7 among the
    ablations, and 67.9 among the hop counts. It has no row without the graph.
rows:
  - id: lsd
    name: LSD (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [74.3], sem16/climate: [71.2], sem16/feminism: [67.8],
       sem16/clinton: [78.4], sem16/abortion: [64.2], sem16/trump: [61.3], covid19/masks: [77.6],
       covid19/fauci: [78.3], covid19/schools: [69.3], covid19/home: [72.0]}
  - id: lsd_k1
    name: LSD, k = 1 (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [70.0], sem16/climate: [51.2], sem16/feminism: [58.7],
       sem16/clinton: [74.2], sem16/abortion: [58.8], sem16/trump: [54.8], covid19/masks: [67.7],
       covid19/fauci: [54.6], covid19/schools: [56.8], covid19/home: [60.4]}
  - id: lsd_direct
    name: LSD, no reasoner (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [65.3], sem16/climate: [48.2], sem16/feminism: [68.6],
       sem16/clinton: [78.6], sem16/abortion: [68.8], sem16/trump: [64.5], covid19/masks: [59.8],
       covid19/fauci: [70.8], covid19/schools: [19.8], covid19/home: [49.1]}
