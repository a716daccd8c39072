name: msra
description: The entity types of MSRA, for Chinese news

entity_types:
  - {name: PER, description: 人的姓名, exclude: 职务和称谓}
  - {name: ORG, description: 机关、企业、团体的名称}
  - {name: LOC, description: 国家、城市、地区等地方的名称}
