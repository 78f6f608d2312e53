# The released text-stance columns.

# MT²-CSD: each target is a corpus, in its own folder of sources.tsv.
mtcsd:
  bitcoin: Bitcoin
  tesla: Tesla
  spacex: SpaceX
  biden: Biden
  trump: Trump

# LSD: each folder of sources.tsv is a corpus, whose targets are held out in turn. A target has its
# `name` in the paper, which is what methods read, its `key` in the files, and COLA's `expert`.
unseen:
  sem16:
    name: Sem16
    metric: f_avg
    targets:
      atheism: {name: Atheism, expert: theology}
      climate: {name: Climate Change is a Real Concern, expert: environmental science}
      feminism: {name: Feminist Movement, expert: sociology}
      clinton: {name: Hillary Clinton, expert: political science}
      abortion: {name: Legalization of Abortion, expert: sociology}
      trump: {name: Donald Trump, expert: political science}
  covid19:
    name: COVID-19
    metric: macro_f1
    targets:
      masks: {name: Wearing a Face Mask, key: face masks, expert: public health}
      fauci: {name: "Anthony S. Fauci, M.D.", key: fauci, expert: public health}
      schools: {name: Keeping Schools Closed, key: school closures, expert: public health}
      home: {name: Stay at Home Orders, key: stay at home orders, expert: public health}
  argmin:
    name: ArgMin
    metric: macro_f1
    targets:
      abortion: {name: Abortion, expert: sociology}
      cloning: {name: Cloning, expert: bioethics}
      death_penalty: {name: Death Penalty, expert: law}
      gun_control: {name: Gun Control, expert: political science}
      marijuana: {name: Marijuana Legalization, expert: public health}
      minimum_wage: {name: Minimum Wage, expert: economics}
      nuclear_energy: {name: Nuclear Energy, expert: energy policy}
      school_uniforms: {name: School Uniforms, expert: education}
