# Everyday family sentences. They are model-written: a language model wrote this file, and no
# Deaf signer has checked it. Each {name} stands for one of the phrases listed under that name.
phrases:
  person: >-
    mom, dad, grandma, grandfather, my mother, my father, your mother, your father, my sister,
    your sister, my brother, your brother, the baby, my friend, your friend, my aunt, your uncle,
    your cousin, my son, my daughter, the teacher, the doctor, the boy, the girl, my wife,
    my husband, the babysitter, our neighbor
  food: >-
    milk, water, bread, cheese, cereal, chicken, pizza, candy, ice cream, soup, cake, fruit, toast,
    corn, fish, salad, chocolate, bacon, meat, french fries, peanut butter, grapes, eggs, cookies,
    crackers, carrots, apples, bananas, spaghetti, popcorn, pie, dessert
  snack: >-
    an apple, a banana, a cookie, a cracker, an egg, a carrot, a sandwich, a snack, an orange,
    a peach, a pear, a strawberry, a hamburger, a hot dog, a tomato, a potato
  drink: milk, water, tea, coffee, soda, hot chocolate, cold water, warm milk
  meal: breakfast, lunch, dinner
  thing: >-
    ball, book, car, doll, blanket, cup, bottle, hat, coat, shirt, phone, key, backpack, balloon,
    train, truck, bicycle, spoon, plate, bowl, box, pencil, picture, chair, computer, jacket,
    toothbrush, umbrella, towel, pillow, hearing aid, dress, camera, ticket, wallet, letter
  clothes: shoes, coat, hat, shirt, pants, socks, boots, jacket, dress, glasses, sweater, gloves
  animal: >-
    dog, cat, bird, fish, bear, rabbit, cow, horse, pig, duck, frog, monkey, lion, tiger, elephant,
    giraffe, turtle, mouse, sheep, snake, butterfly, squirrel, owl, dinosaur, whale, bug, deer
  feeling: >-
    happy, sad, angry, tired, scared, sick, hungry, thirsty, cold, hot, excited, bored, ready,
    busy, sorry, fine, sleepy, proud, upset, nervous, late, awake, full, shy, lonely, confused
  quality: >-
    big, small, dirty, clean, new, old, wet, dry, soft, heavy, pretty, nice, good, beautiful, funny
  colour: red, orange, yellow, green, blue, purple, pink, brown, black, white, gray
  place: >-
    school, the store, church, the library, the hospital, work, the restaurant, the farm,
    the party, the doctor, the dentist, the bathroom, the kitchen, the city, the museum, class
  room: the kitchen, the bathroom, the bedroom, the car, the box, the house, your room, the basement
  act: >-
    play, eat, sleep, read, drink, dance, draw, swim, walk, run, jump, sing, cook, help, wait, sit,
    rest, paint, study, work, write, share, try, stop, go home, go outside, play outside, sign
  doing: >-
    playing, eating, sleeping, reading, dancing, drawing, walking, running, jumping, cooking,
    waiting, working, crying, laughing, coming, driving, studying, painting
  when: >-
    today, tomorrow, tonight, now, later, soon, on monday, on friday, on saturday, on sunday,
    this morning, this afternoon, next week, after school, after dinner
  part: head, ear, eye, nose, arm, stomach, throat, mouth, shoulder, neck, back
  weather: cold, hot, warm, dark, nice, cool
  count: two, three, four, five, six, seven, eight, nine, ten
  subject: i, we, you, they

sentences: |
  Hello.
  Yes.
  No.
  More.
  Please.
  Thank you.
  Sorry.
  Help!
  Stop!
  Wait.
  Again.
  Finished.
  Goodbye.
  {drink}.
  {food}.
  {person}.
  {colour}.
  {feeling}.
  A {animal}.
  The {thing}.
  Hello, {person}.
  Good morning.
  Good morning, {person}.
  Good night.
  Good night, {person}.
  Goodbye, {person}.
  See you {when}.
  Nice to meet you.
  How are you?
  How is {person}?
  I am fine, thank you.
  What is your name?
  How old are you?
  Happy birthday!
  Happy birthday, {person}!
  You are welcome.
  Yes, please.
  No, thank you.
  Thank you, {person}.
  Thank you for the {thing}.
  Thank you for helping me.
  I love you.
  I love you very much.
  I love {person}.
  We love you.
  {person} loves you.
  I miss you.
  I miss {person}.
  I am proud of you.
  Give me a hug.
  Give {person} a kiss.
  More {food}.
  More {food}, please.
  More {drink}, please.
  No more {food}.
  I want more.
  I want {food}.
  I want more {food}.
  I want more {drink}.
  I want {snack}.
  I want my {thing}.
  I want the {colour} {thing}.
  I want to {act}.
  I want to go to {place}.
  I don't want {food}.
  I don't want to {act}.
  Do you want more?
  Do you want {food}?
  Do you want more {food}?
  Do you want more {drink}?
  Do you want {snack}?
  Do you want {drink} or {drink}?
  Do you want your {thing}?
  Do you want to {act}?
  Do you want to {act} with {person}?
  Do you want to go to {place}?
  What do you want?
  What do you want to eat?
  What do you want to drink?
  What do you want for {meal}?
  Which {thing} do you want?
  {person} wants {food}.
  {person} wants to {act}.
  {person} wants a new {thing}.
  They want to {act} {when}.
  I like {food}.
  I like to {act}.
  I like your {thing}.
  I like the {animal}.
  I do not like {food}.
  Do you like {food}?
  Do you like the {animal}?
  Do you like to {act}?
  {person} likes {food}.
  {person} likes to {act}.
  {person} does not like {food}.
  The {animal} likes to eat {food}.
  My favorite color is {colour}.
  My favorite animal is the {animal}.
  What is your favorite food?
  What is your favorite color?
  I need help.
  I need the bathroom.
  I need my {thing}.
  I need to {act}.
  You need to {act}.
  You need your {clothes}.
  We need more {food}.
  We need to buy {food}.
  Do you need help?
  Do you need the toilet?
  The baby needs a clean diaper.
  {person} needs a {thing}.
  I have a {animal}.
  I have a {colour} {thing}.
  I have {count} {thing}s.
  We have {food} for {meal}.
  You have a {quality} {thing}.
  Do you have your {thing}?
  Can I have {snack}?
  Can I have some {drink}, please?
  Can I {act}?
  Can we {act} {when}?
  Can you help me?
  Can you help {person}?
  Can you find the {thing}?
  Can you see the {animal}?
  You can {act} {when}.
  You can have {snack}.
  You cannot {act} now.
  I cannot find my {thing}.
  I am {feeling}.
  I am very {feeling}.
  I am not {feeling}.
  I feel {feeling}.
  Are you {feeling}?
  You are {feeling}.
  We are {feeling}.
  They are {feeling}.
  Why are you {feeling}?
  Do you feel {feeling}?
  How do you feel {when}?
  {person} is {feeling}.
  {person} is very {feeling} today.
  {person} is not {feeling}.
  The {animal} is {feeling}.
  I am {feeling} and {feeling}.
  My {part} hurts.
  Does your {part} hurt?
  Where does it hurt?
  Time to {act}.
  Time for {meal}.
  Time for bed.
  Time for your bath.
  Time for your medicine.
  Time to go to {place}.
  What time is {meal}?
  {meal} is ready.
  Eat your {food}.
  Please eat your {meal}.
  Drink your {drink}.
  Finish your {meal}.
  Are you finished?
  I am finished.
  Wash your face.
  Brush your teeth.
  Brush your hair.
  Clean your room.
  Put on your {clothes}.
  Take off your {clothes}.
  Put the {thing} in {room}.
  Put the {thing} on the table.
  Bring your {thing}.
  Bring me the {thing}, please.
  Give me the {thing}.
  Give the {thing} to {person}.
  Show me the {colour} {thing}.
  Share your {thing} with {person}.
  Open the door, please.
  Close the window, please.
  Open the {colour} box.
  Please {act}.
  Please {act} now.
  Please help {person}.
  Please sit down.
  Please be quiet.
  Come here, please.
  Come with me.
  Wait for {person}.
  Be careful.
  Be careful with the {thing}.
  Be careful, it is hot.
  Do not touch the {thing}.
  Do not {act} now.
  Do not cry.
  Stop {doing}.
  Try again.
  Look at me.
  Look at the {animal}.
  Look at the {quality} {animal}.
  I see a {animal}.
  I see a {colour} {animal}.
  Where is {person}?
  Where is the {animal}?
  Where is my {thing}?
  Where is your {thing}?
  Where is the bathroom?
  Where are you going?
  Where do you live?
  Who is that?
  Who is {doing}?
  Who wants {food}?
  Who has the {thing}?
  What is that?
  What is this?
  What happened?
  What color is the {thing}?
  What color is your {thing}?
  When is {person} coming?
  Why is {person} {doing}?
  This is {person}.
  This is my {thing}.
  This is your {thing}.
  This is a {quality} {animal}.
  That is a {animal}.
  That is not your {thing}.
  The {thing} is mine.
  The {thing} is {colour}.
  The {thing} is {quality}.
  Your {thing} is {quality}.
  The {animal} is {colour} and {colour}.
  The {animal} is {doing}.
  The {animal} is outside.
  The {animal} is under the table.
  The {thing} is in {room}.
  {person} is here.
  {person} is home.
  {person} is in {room}.
  {person} is at {place}.
  {person} is {doing}.
  {person} is cooking {meal}.
  {person} is coming {when}.
  {person} will come home {when}.
  {person} will bring {food}.
  {person} will {act} with you.
  {person} and {person} are {doing}.
  I am {doing}.
  We are {doing}.
  Are you {doing}?
  I am going to the store.
  We are going to school.
  {subject} will go to {place} {when}.
  {subject} will {act} {when}.
  {subject} will visit {person} {when}.
  {subject} went to {place} yesterday.
  Let's {act}.
  Let's {act} together.
  Let's read a book.
  Let's play a game.
  Let's go to {place}.
  First {meal}, then play.
  It is {weather} outside.
  It is {weather} today.
  It is raining.
  It will snow {when}.
  The {drink} is delicious.
  {person} is deaf.
  {person} is hearing.
  I am deaf.
  Are you deaf?
  I am learning sign language.
  {person} is learning to sign.
  Our family likes to {act}.
  Please sign that again.
  Please sign slow.
  I understand.
  I do not understand.
  Do you understand?
  I do not know.
  I forget the sign for {animal}.
  What is the sign for {thing}?
  Show me the sign for {food}.
  Good work!
  It is your turn.
  It is my turn.
