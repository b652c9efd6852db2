build: javac -encoding UTF-8 -d classes -sourcepath . Bot.java
# Many copies run at once, so each keeps to one thread and a small heap.
run: java -XX:+UseSerialGC -Xms16m -Xmx512m -cp classes Bot
