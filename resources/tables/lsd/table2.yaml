title: "Table 2: unseen targets of Sem16 and COVID-19-Stance, in percent"
kind: scores
summary: average
reference: lsd
prompting: [dqa, edda, cola, lsd, lsd_prompted, lsd_coded]
columns:
  [sem16/atheism, sem16/climate, sem16/feminism, sem16/clinton, sem16/abortion, sem16/trump,
   covid19/masks, covid19/fauci, covid19/schools, covid19/home]
notes:
  - Sem16 is scored by F_avg, and COVID-19 by macro-F1.
  - >-
    The printed Sem16 values of JointCL, GDA-CL, SSCL, EDDA and the GPT-3.5 rows, and SSCL's for
    COVID-19, were copied from other papers, whose test sets may differ.
  - >-
    Two printed averages disagree with their own cells. DQA with GPT-3.5 has 41.0 for Sem16, where
    its six values average 44.6. COLA with GPT-3.5 has 72.6 for COVID-19, where its four values
    average 68.3.
rows:
  - id: majority
  - id: coin
  - id: tfidf
  - id: nli
  - id: bert
    published:
      {sem16/atheism: [55.2], sem16/climate: [37.3], sem16/feminism: [41.9],
       sem16/clinton: [49.6], sem16/abortion: [44.8], sem16/trump: [47.0], sem16/average: [46.0],
       covid19/masks: [52.1], covid19/fauci: [48.2], covid19/schools: [44.8],
       covid19/home: [56.0], covid19/average: [50.3]}
  - id: bertweet
    published:
      {sem16/atheism: [42.1], sem16/climate: [21.4], sem16/feminism: [39.1],
       sem16/clinton: [44.8], sem16/abortion: [31.9], sem16/trump: [47.4], sem16/average: [37.8],
       covid19/masks: [49.7], covid19/fauci: [49.6], covid19/schools: [44.4],
       covid19/home: [65.4], covid19/average: [52.3]}
  - id: deberta
    published:
      {sem16/atheism: [40.6], sem16/climate: [52.1], sem16/feminism: [49.9],
       sem16/clinton: [28.8], sem16/abortion: [40.2], sem16/trump: [60.4], sem16/average: [45.3],
       covid19/masks: [60.2], covid19/fauci: [63.2], covid19/schools: [52.5],
       covid19/home: [66.9], covid19/average: [60.7]}
  - id: jointcl
    published:
      {sem16/atheism: [54.5], sem16/climate: [39.7], sem16/feminism: [53.8],
       sem16/clinton: [54.8], sem16/abortion: [49.5], sem16/trump: [50.5], sem16/average: [50.5],
       covid19/masks: [49.7], covid19/fauci: [51.8], covid19/schools: [40.8],
       covid19/home: [57.9], covid19/average: [50.1]}
  - id: vtcg
    published:
      {sem16/atheism: [42.4], sem16/climate: [35.9], sem16/feminism: [37.8],
       sem16/clinton: [24.4], sem16/abortion: [46.9], sem16/trump: [51.7], sem16/average: [39.9],
       covid19/masks: [61.2], covid19/fauci: [44.7], covid19/schools: [52.4],
       covid19/home: [52.7], covid19/average: [52.8]}
  - id: segp
    published:
      {sem16/atheism: [67.4], sem16/climate: [44.1], sem16/feminism: [59.7],
       sem16/clinton: [37.7], sem16/abortion: [56.7], sem16/trump: [44.7], sem16/average: [51.7],
       covid19/masks: [54.4], covid19/fauci: [51.4], covid19/schools: [45.9],
       covid19/home: [68.8], covid19/average: [55.1]}
  - id: gda_cl
    published:
      {sem16/atheism: [43.8], sem16/climate: [43.7], sem16/feminism: [53.4],
       sem16/clinton: [54.8], sem16/abortion: [55.4], sem16/trump: [50.3], sem16/average: [50.2],
       covid19/masks: [45.2], covid19/fauci: [52.3], covid19/schools: [37.7],
       covid19/home: [61.6], covid19/average: [49.2]}
  - id: sscl
    published:
      {sem16/atheism: [55.4], sem16/climate: [53.4], sem16/feminism: [53.5],
       sem16/clinton: [59.7], sem16/abortion: [55.6], sem16/trump: [50.4], sem16/average: [54.7],
       covid19/masks: [59.5], covid19/fauci: [51.8], covid19/schools: [53.7],
       covid19/home: [54.5], covid19/average: [54.9]}
  - id: tts
    published:
      {sem16/atheism: [34.9], sem16/climate: [22.2], sem16/feminism: [33.9],
       sem16/clinton: [44.1], sem16/abortion: [48.9], sem16/trump: [37.6], sem16/average: [36.9],
       covid19/masks: [56.6], covid19/fauci: [52.8], covid19/schools: [52.1],
       covid19/home: [69.1], covid19/average: [57.7]}
  - id: dqa_gpt_3_5
    name: DQA (GPT-3.5)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [9.1], sem16/climate: [31.1], sem16/feminism: [44.7],
       sem16/clinton: [68.7], sem16/abortion: [51.5], sem16/trump: [62.5], sem16/average: [41.0],
       covid19/masks: [56.4], covid19/fauci: [46.4], covid19/schools: [25.2],
       covid19/home: [58.3], covid19/average: [46.6]}
  - id: dqa
    name: DQA (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [55.2], sem16/climate: [47.4], sem16/feminism: [59.0],
       sem16/clinton: [65.4], sem16/abortion: [63.8], sem16/trump: [52.4], sem16/average: [57.2],
       covid19/masks: [65.2], covid19/fauci: [61.2], covid19/schools: [23.7],
       covid19/home: [46.2], covid19/average: [49.1]}
  - id: edda
    name: EDDA (GPT-3.5)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/feminism: [69.2], sem16/clinton: [80.1], sem16/abortion: [62.4],
       sem16/trump: [69.5], covid19/masks: [52.9], covid19/fauci: [43.6],
       covid19/schools: [34.7], covid19/home: [57.2], covid19/average: [47.1]}
  - id: cola_gpt_3_5
    name: COLA (GPT-3.5)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [70.8], sem16/climate: [65.5], sem16/feminism: [63.4],
       sem16/clinton: [81.7], sem16/abortion: [71.0], sem16/trump: [68.5], sem16/average: [70.2],
       covid19/masks: [76.0], covid19/fauci: [70.0], covid19/schools: [49.4],
       covid19/home: [77.9], covid19/average: [72.6]}
  - id: cola
    name: COLA (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [33.1], sem16/climate: [61.9], sem16/feminism: [63.9],
       sem16/clinton: [73.4], sem16/abortion: [61.8], sem16/trump: [56.7], sem16/average: [58.5],
       covid19/masks: [71.0], covid19/fauci: [53.5], covid19/schools: [38.1],
       covid19/home: [68.0], covid19/average: [57.6]}
  - id: lsd
    name: LSD (Llama 3.1-70B)
    group: LLMs
    absent: no LLM configured
    published:
      {sem16/atheism: [74.3], sem16/climate: [71.2], sem16/feminism: [67.8],
       sem16/clinton: [78.4], sem16/abortion: [64.2], sem16/trump: [61.3], sem16/average: [69.5],
       covid19/masks: [77.6], covid19/fauci: [78.3], covid19/schools: [69.3],
       covid19/home: [72.0], covid19/average: [74.3]}
  - id: general
  - id: adapted
  - id: fusion
