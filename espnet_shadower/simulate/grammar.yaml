# Each rule is a comma-separated list of choices. <name> expands the rule of that name.
sentence: >-
  <who> <did> <what> <where>., <who> <did> <what> <when>., <when> <who> <did> <what>.,
  <who> <will> <do> <what>., <who> <will> <do> <what> <when>., <who> <went> <where> <when>.,
  <who> <went> <how> <where>., <ask> <do> <what>?, <ask> <go> <where>?, <what> <was> <quality>.,
  <what> <where> <was> <quality>., <who> <thought> <what> was <quality>.,
  <who> <will> <go> <where>., <who> <was> <feeling> <when>., <who> <was> <feeling> about <topic>.,
  <lead> <do> <what> <where>., <lead> <go> <how> <when>., <topic> <was> <judgement>.,
  <who> <spoke> <person> about <topic>., there <were> <number> <things> <where>.,
  <who> <did> <number> <quality> <things>., <who> <likes> <things> and <stuff>.,
  <who> is <going> <where>., <who> is <going> with <person>., it <was> <judgement> to <do> <what>.,
  <who> <went> <because> <who> <was> <feeling>., <ask> <do> <some> <stuff> for <person>?,
  <who> <thought> <topic> <was> <judgement>., <number> <number> <number> <number>.
who: >-
  he, she, he, she, <name>, <name>, <name>, <my> <role>, <my> <role>, the <role>, the <role>,
  a <role>, the <age> <role>, everyone, nobody, someone
person: him, her, them, us, me, you, <name>, <my> <role>, the <role>
name: >-
  Mary, John, Tom, Lucy, Peter, Kate, David, Anna, Mark, Lisa, Jack, Sarah, Bob, Helen, James,
  Alice, George, Emma, Billy, Jane, Henry, Susan, Paul, Linda, Mike, Nancy, Andy, Ruth, Steve, Tina
my: my, your, his, her, our, their
age: young, old, new, little, tall, kind, famous, clever, brave, polite, poor, rich, other, first
role: >-
  mother, father, sister, brother, uncle, aunt, cousin, friend, teacher, student, doctor, nurse,
  driver, farmer, baby, boy, girl, man, woman, child, neighbor, manager, captain, singer, writer,
  player, lawyer, judge, king, queen, husband, wife, daughter, son, guest, officer, engineer,
  artist, pilot, partner, family, team, coach, president, stranger, visitor, soldier, waiter
what: >-
  the <thing>, the <thing>, a <thing>, <my> <thing>, this <thing>, that <thing>, another <thing>,
  the <quality> <thing>, a <quality> <thing>, <my> <quality> <thing>, the <stuff>, <some> <stuff>
some: some, more, a little, enough, a lot of, too much, all the, no
thing: >-
  book, table, chair, window, door, letter, picture, bottle, basket, ticket, key, coat, shirt, hat,
  shoe, bag, box, ball, clock, watch, phone, computer, camera, radio, map, pencil, paper, knife,
  spoon, plate, cup, glass, bowl, bed, lamp, mirror, carpet, pillow, blanket, car, bus, train, boat,
  ship, truck, bicycle, plane, wheel, engine, dog, cat, horse, sheep, cow, bird, fish, rabbit, mouse,
  tiger, lion, monkey, elephant, bear, duck, snake, zebra, apple, orange, banana, lemon, peach, pear,
  tomato, potato, carrot, egg, cake, sandwich, cookie, flower, tree, leaf, stone, ring, toy, coin,
  gift, card, piano, guitar, violin, drum, flag, rope, brush, towel, ladder, hammer, needle, jacket,
  dress, scarf, glove, wallet, magazine, message, photograph, machine, television, umbrella, kite,
  treasure, puzzle, candle, wall, roof, gate, bell, thread, sign, desk, shelf, screen, page, prize
things: >-
  books, chairs, letters, pictures, tickets, keys, shoes, boxes, watches, pencils, glasses, cars,
  trains, boats, dogs, cats, horses, birds, rabbits, apples, oranges, grapes, eggs, cakes, flowers,
  trees, leaves, stones, toys, coins, cards, songs, games, stories, movies, houses, rooms, animals,
  vegetables, noodles, peaches, dishes, clothes, things, words, colors, stars, roses, bridges, beans
stuff: >-
  water, milk, juice, coffee, tea, bread, butter, cheese, rice, sugar, salt, soup, meat, chicken,
  fruit, food, honey, chocolate, oil, money, gold, silver, wood, sand, snow, ice, soap, paint,
  medicine, furniture, equipment, information, breakfast, lunch, dinner, cream, beef, cloth, grass
quality: >-
  big, small, long, short, heavy, light, red, blue, green, yellow, black, white, brown, purple, pink,
  old, new, clean, dirty, wet, dry, hot, cold, warm, cool, soft, hard, smooth, rough, thick, thin,
  wide, narrow, round, square, cheap, expensive, beautiful, ugly, strange, simple, special, fresh,
  sweet, bright, dark, empty, full, broken, perfect, huge, tiny, lovely, good, bad, nice, great,
  large, strong, safe, real, different, favorite, modern, popular, sharp, quiet, noisy, wrong, fine
feeling: >-
  happy, sad, angry, tired, afraid, worried, excited, surprised, nervous, proud, sorry, glad, calm,
  serious, curious, honest, careful, busy, ready, sure, upset, pleased, silent, right, very happy,
  so lucky, quite certain, really scared, not well, a bit late, too slow, all alone, much better
judgement: >-
  important, difficult, easy, possible, impossible, necessary, interesting, wonderful, terrible,
  dangerous, useful, fun, natural, fair, clear, true, common, amazing, a pleasure, a mistake,
  a good idea, a real problem, not enough, very good, too early, a big surprise, the best, the same
topic: >-
  the weather, the future, the past, the news, the game, the plan, the question, the answer,
  the decision, the meeting, the journey, the holiday, the lesson, the story, the situation,
  the result, the price, the change, the reason, the truth, the world, the government, the season,
  the project, the party, the accident, the experience, the moment, the rest, the end, the choice,
  music, history, science, health, love, life, nature, business, football, education, freedom,
  language, <my> job, <my> work, <my> dream, <my> voice, <my> name, <my> face, <my> birthday,
  <my> homework, <my> opinion, <my> success, <my> heart, <my> mind, <my> hair, <my> hand, <my> head
did: >-
  saw, found, took, bought, sold, made, brought, carried, dropped, lost, kept, left, opened, closed,
  washed, cleaned, painted, moved, pushed, pulled, threw, caught, held, wanted, needed, liked, used,
  chose, borrowed, ordered, noticed, remembered, forgot, touched, watched, checked, counted, shared,
  had, got, put, hid, drew, broke, fixed, sent, received, picked up, looked at, asked for, paid for,
  gave away, thought of, waited for, pointed to, covered, followed, described, offered, showed me
do: >-
  see, find, take, buy, sell, make, bring, carry, keep, leave, open, close, wash, clean, paint, move,
  push, pull, throw, catch, hold, use, choose, borrow, order, remember, forget, touch, watch, check,
  share, have, get, hide, draw, break, fix, send, try, change, build, save, return, measure, enjoy,
  pick up, look for, look after, think about, give me, show us, help with, turn over, learn about
went: >-
  walked, ran, waited, stood, sat, slept, worked, played, lived, stayed, arrived, stopped, smiled,
  laughed, cried, sang, danced, jumped, swam, fell, spoke, listened, studied, shouted, rested, ate,
  came back, woke up, sat down, looked around, went out, turned away, got lost, began to read
go: >-
  walk, run, wait, stand, sit, sleep, work, play, live, stay, arrive, stop, sing, dance, jump, swim,
  speak, listen, study, rest, eat, drink, read, write, talk, meet, start, come back, go, travel, be
going: >-
  walking, running, waiting, standing, sitting, sleeping, working, playing, living, staying, singing,
  dancing, swimming, talking, reading, writing, eating, cooking, driving, going, coming, shopping
will: >-
  will, can, could, should, would, must, might, may, wants to, has to, had to, tried to, needs to,
  likes to, is going to, decided to, used to, didn't, doesn't, can't, won't, couldn't, will never,
  does not, was able to, hopes to, promised to, will also, can only, would like to, always tries to
ask: >-
  can you, could I, will you, shall we, do you, did they, should we, why did you, when will you,
  how do I, why don't we, would you like to, do you want to, who will, are you going to, may I
lead: >-
  I want to, I will, I'll, we can, we have to, they will, you should, you must, I can't, I don't,
  let's, please, let me, I'm going to, we're going to, I'd like to, it's time to, don't, I think we
  should, I just need to, we all, they often, I usually, you know I, maybe we can, I've come to,
  but I did not, and then we, so you can, I am here to, that's why we, we were told to, they're happy to
was: is, was, is, was, is not, wasn't, seems, has been, will be, was still, is always, is really
were: are, were, are only, were about, must be, are at least, were more than
thought: thought, said, knew, believed, heard, felt, agreed that, explained that, says, knows, thinks
spoke: asked, told, called, warned, talked to, wrote to, spoke with, reminded, argued with, taught
likes: likes, loves, wants, needs, has, sells, buys, makes, prefers, hates, gets, takes, brings
because: because, when, while, although, but, and, until, if, after, before, since, as
how: >-
  slowly, quickly, quietly, loudly, carefully, happily, together, again, alone, well, early, there,
  here, outside, inside, upstairs, nearby, somewhere, too, a lot, for a while, as usual, very fast
number: >-
  two, three, four, five, six, seven, eight, nine, ten, two, three, four, five, six, seven, eight,
  nine, eleven, twelve, thirteen, fifteen, twenty, thirty, forty, fifty, one hundred, a thousand
where: >-
  in the <place>, in the <place>, at the <place>, near the <place>, behind the <place>,
  by the <place>, outside the <place>, in front of the <place>, next to the <thing>,
  under the <thing>, on the <thing>, around the <place>, at home, at school, over there, on the floor,
  on the street, across the road, in China, in America, in London, in Japan, on the left, on the way
place: >-
  kitchen, garden, house, room, bathroom, bedroom, office, school, library, station, airport, hotel,
  hospital, market, shop, store, bank, park, zoo, museum, theater, church, restaurant, village, city,
  town, country, forest, field, farm, river, lake, sea, beach, island, mountain, hill, valley, bridge,
  corner, hall, garage, factory, building, university, college, classroom, yard, pool, castle, camp
when: >-
  today, yesterday, tomorrow, tonight, now, then, soon, later, at last, at first, at once, again,
  this morning, last night, last week, next month, this year, every day, all day, at noon, on Monday,
  on Tuesday, on Wednesday, on Thursday, on Friday, on Saturday, on Sunday, in spring, in summer,
  in winter, in March, in June, in October, after class, before dinner, in the evening, long ago,
  this afternoon, for an hour, in a minute, one more time, right away, from time to time, these days
