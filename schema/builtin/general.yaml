name: general
description: People, organizations, places and what happens to them, in English and Chinese

entity_types:
  - {name: person, description: a person's name, exclude: "titles, pronouns"}
  - {name: organization, description: "a named company, agency, court, school, team or party"}
  - {name: location, description: "a named country, city, region, building or natural feature"}
  - {name: date, description: "a date, weekday, month or year", exclude: durations}
  - {name: money, description: a sum with its currency}
  - {name: miscellaneous, description: "a nationality, language, or named event, work, product or law", exclude: common nouns}

relations:
  - {name: works_for, description: is employed by or leads, subject_type: person, object_type: organization, template: "{subject} works for {object}"}
  - {name: founded, subject_type: person, object_type: organization, template: "{subject} founded {object}"}
  - {name: studied_at, subject_type: person, object_type: organization, template: "{subject} studied at {object}"}
  - {name: owns, description: owns or bought, object_type: organization, template: "{subject} owns {object}"}
  - {name: based_in, subject_type: organization, object_type: location, template: "{subject} is based in {object}"}
  - {name: located_in, description: a place inside a larger one, subject_type: location, object_type: location, template: "{subject} is in {object}"}
  - {name: lives_in, subject_type: person, object_type: location, template: "{subject} lives in {object}"}
  - {name: born_in, subject_type: person, object_type: location, template: "{subject} was born in {object}"}
  - {name: married_to, subject_type: person, object_type: person, template: "{subject} is married to {object}"}
  - {name: created, description: wrote or made a work or product, object_type: miscellaneous, template: "{subject} created {object}"}

events:
  - {name: appointment, description: someone gets a job or office, roles: [person, position, organization, time]}
  - {name: acquisition, description: a business or asset is bought, roles: [buyer, target, price, time]}
  - {name: release, description: a product or work comes out, roles: [maker, product, time]}
  - {name: meeting, description: people meet or hold talks, roles: [participant, place, time]}
  - {name: lawsuit, description: someone sues, roles: [plaintiff, defendant, time]}
  - {name: attack, description: violence against people or things, roles: [attacker, target, place, time]}
  - {name: death, description: someone dies, roles: [person, place, time]}

examples:
  - text: Siemens named Clara Voss chief engineer on Monday at its head office in Munich.
    entities: {organization: Siemens, person: Clara Voss, date: Monday, location: Munich}
    relations:
      - {subject: Clara Voss, predicate: works_for, object: Siemens}
      - {subject: Siemens, predicate: based_in, object: Munich}
    events:
      - {type: appointment, trigger: named, arguments: {person: Clara Voss, position: chief engineer, organization: Siemens, time: Monday}}
  - text: Canadian grocer Maple Foods bought Harlow Dairy Ltd for $42 million in March 2021.
    entities: {miscellaneous: Canadian, organization: [Maple Foods, Harlow Dairy Ltd], money: $42 million, date: March 2021}
    relations:
      - {subject: Maple Foods, predicate: owns, object: Harlow Dairy Ltd}
    events:
      - {type: acquisition, trigger: bought, arguments: {buyer: Maple Foods, target: Harlow Dairy Ltd, price: $42 million, time: March 2021}}
  - text: The committee said that prices would probably keep rising for several months.
    entities: []
    relations: []
    events: []
  - text: Born in Lagos, Nigeria, Tunde Okafor studied at Yale University and now lives in Boston.
    entities: {location: [Lagos, Nigeria, Boston], person: Tunde Okafor, organization: Yale University}
    relations:
      - {subject: Tunde Okafor, predicate: born_in, object: Lagos}
      - {subject: Lagos, predicate: located_in, object: Nigeria}
      - {subject: Tunde Okafor, predicate: studied_at, object: Yale University}
      - {subject: Tunde Okafor, predicate: lives_in, object: Boston}
    events: []
  - text: President Ana Duarte met Kenji Mori and other Japanese officials in Geneva on 4 May.
    entities: {person: [Ana Duarte, Kenji Mori], miscellaneous: Japanese, location: Geneva, date: 4 May}
    relations: []
    events:
      - {type: meeting, trigger: met, arguments: {participant: [Ana Duarte, Kenji Mori, Japanese officials], place: Geneva, time: 4 May}}
  - text: Priya Nair and her husband, Tom Becker, founded Lumen Labs with 50,000 euros.
    entities: {person: [Priya Nair, Tom Becker], organization: Lumen Labs, money: "50,000 euros"}
    relations:
      - {subject: Priya Nair, predicate: married_to, object: Tom Becker}
      - {subject: Priya Nair, predicate: founded, object: Lumen Labs}
      - {subject: Tom Becker, predicate: founded, object: Lumen Labs}
    events: []
  - text: Novak has never worked for the Interior Ministry, a spokeswoman told Reuters.
    entities: {person: Novak, organization: [Interior Ministry, Reuters]}
    relations:
      - {subject: Novak, predicate: works_for, object: Interior Ministry, attributes: {assertion: negated}}
    events: []
  - text: Seoul-based Hanul Motors launched the Vega X2 during the World Cup.
    entities: {location: Seoul, organization: Hanul Motors, miscellaneous: [Vega X2, World Cup]}
    relations:
      - {subject: Hanul Motors, predicate: based_in, object: Seoul}
      - {subject: Hanul Motors, predicate: created, object: Vega X2}
    events:
      - {type: release, trigger: launched, arguments: {maker: Hanul Motors, product: Vega X2, time: during the World Cup}}
  - text: Police allege that Victor Hale bombed a bridge near Belfast in 1998.
    entities: {person: Victor Hale, location: Belfast, date: "1998"}
    relations: []
    events:
      - {type: attack, trigger: bombed, arguments: {attacker: Victor Hale, target: a bridge, place: Belfast, time: "1998"}, attributes: {assertion: alleged}}
  - text: Elena Ruiz, who wrote The Salt Road in Spanish, died in Lima on June 9, 2019.
    entities: {person: Elena Ruiz, miscellaneous: [The Salt Road, Spanish], location: Lima, date: "June 9, 2019"}
    relations:
      - {subject: Elena Ruiz, predicate: created, object: The Salt Road}
    events:
      - {type: death, trigger: died, arguments: {person: Elena Ruiz, place: Lima, time: "June 9, 2019"}}
  - text: The Justice Department sued Orion Steel under the Clean Air Act, said Orion Steel lawyer Mark Ellis.
    entities: {organization: [Justice Department, Orion Steel], miscellaneous: Clean Air Act, person: Mark Ellis}
    relations:
      - {subject: Mark Ellis, predicate: works_for, object: Orion Steel}
    events:
      - {type: lawsuit, trigger: sued, arguments: {plaintiff: Justice Department, defendant: Orion Steel}}
  - text: Arsenal beat Real Madrid 2-1 after goals from Mensah and Lindqvist.
    entities: {organization: [Arsenal, Real Madrid], person: [Mensah, Lindqvist]}
    relations: []
    events: []
  - text: If regulators in Brazil and India agree, Norden Bank will buy Atlas Pay.
    entities: {location: [Brazil, India], organization: [Norden Bank, Atlas Pay]}
    relations:
      - {subject: Norden Bank, predicate: owns, object: Atlas Pay, attributes: {assertion: conditional}}
    events:
      - {type: acquisition, trigger: buy, arguments: {buyer: Norden Bank, target: Atlas Pay}, attributes: {assertion: conditional}}
  - text: She thanked the two managers and asked them to send the report.
    entities: []
    relations: []
    events: []

  - text: 总部位于深圳的远帆科技于2022年3月任命林晓梅为总经理。
    entities: {location: 深圳, organization: 远帆科技, date: 2022年3月, person: 林晓梅}
    relations:
      - {subject: 远帆科技, predicate: based_in, object: 深圳}
      - {subject: 林晓梅, predicate: works_for, object: 远帆科技}
    events:
      - {type: appointment, trigger: 任命, arguments: {person: 林晓梅, position: 总经理, organization: 远帆科技, time: 2022年3月}}
  - text: 青禾集团以3.5亿元收购了北辰乳业，并发布了新产品“晨露一号”。
    entities: {organization: [青禾集团, 北辰乳业], money: 3.5亿元, miscellaneous: 晨露一号}
    relations:
      - {subject: 青禾集团, predicate: owns, object: 北辰乳业}
      - {subject: 青禾集团, predicate: created, object: 晨露一号}
    events:
      - {type: acquisition, trigger: 收购, arguments: {buyer: 青禾集团, target: 北辰乳业, price: 3.5亿元}}
      - {type: release, trigger: 发布, arguments: {maker: 青禾集团, product: 晨露一号}}
  - text: 大家认为，今后还要继续改进工作方法。
    entities: []
    relations: []
    events: []
  - text: 周明远出生于浙江省绍兴市，毕业于复旦大学，现居成都。
    entities: {person: 周明远, location: [浙江省, 绍兴市, 成都], organization: 复旦大学}
    relations:
      - {subject: 周明远, predicate: born_in, object: 绍兴市}
      - {subject: 绍兴市, predicate: located_in, object: 浙江省}
      - {subject: 周明远, predicate: studied_at, object: 复旦大学}
      - {subject: 周明远, predicate: lives_in, object: 成都}
    events: []
  - text: 5月6日，陈立和妻子赵敏在巴黎会见了云杉基金会创始人马丁。
    entities: {date: 5月6日, person: [陈立, 赵敏, 马丁], location: 巴黎, organization: 云杉基金会}
    relations:
      - {subject: 陈立, predicate: married_to, object: 赵敏}
      - {subject: 马丁, predicate: founded, object: 云杉基金会}
    events:
      - {type: meeting, trigger: 会见, arguments: {participant: [陈立, 赵敏, 马丁], place: 巴黎, time: 5月6日}}
  - text: 《江南旧事》的作者沈秋白于2018年在南京去世。
    entities: {miscellaneous: 江南旧事, person: 沈秋白, date: 2018年, location: 南京}
    relations:
      - {subject: 沈秋白, predicate: created, object: 江南旧事}
    events:
      - {type: death, trigger: 去世, arguments: {person: 沈秋白, place: 南京, time: 2018年}}
  - text: 海通物流起诉王强，索赔20万元，但王强从未在该公司任职。
    entities: {organization: 海通物流, person: 王强, money: 20万元}
    relations:
      - {subject: 王强, predicate: works_for, object: 海通物流, attributes: {assertion: negated}}
    events:
      - {type: lawsuit, trigger: 起诉, arguments: {plaintiff: 海通物流, defendant: 王强}}
  - text: 检方指控刘海在昆明袭击了两名游客。
    entities: {person: 刘海, location: 昆明}
    relations: []
    events:
      - {type: attack, trigger: 袭击, arguments: {attacker: 刘海, target: 两名游客, place: 昆明}, attributes: {assertion: alleged}}
