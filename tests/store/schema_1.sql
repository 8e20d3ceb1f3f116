-- A database as release 7fd3e14 wrote it, dumped.
PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        list INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
        text TEXT NOT NULL,
        binned INTEGER
    );
INSERT INTO "items" VALUES(1,1,'milk',NULL);
INSERT INTO "items" VALUES(2,1,'eggs',1);
INSERT INTO "items" VALUES(3,2,'socks',NULL);
INSERT INTO "items" VALUES(4,3,'the café key is under the pot',NULL);
CREATE TABLE lists (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, binned INTEGER);
INSERT INTO "lists" VALUES(1,'shopping',NULL);
INSERT INTO "lists" VALUES(2,'packing',NULL);
INSERT INTO "lists" VALUES(3,'notes',NULL);
CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "memory" VALUES('bin.batch','1');
INSERT INTO "memory" VALUES('conversation.list','["boot 1", 4100.0, "packing"]');
INSERT INTO "memory" VALUES('preferences','{"volume": 40, "rate": 1.0, "muted": false, "quiet": false}');
INSERT INTO "memory" VALUES('conversation.request','["boot 1", 4100.0, {"ask": null, "calls": [{"call": {"intent": "reminder_set_reminder", "words": {"what": "call the bank", "when": "tomorrow at nine"}}, "plan": 11}], "turn": 25, "text": "what time is it"}]');
INSERT INTO "memory" VALUES('conversation.calls','["boot 1", 4100.0, [{"call": {"intent": "calendar_time", "words": {}}, "plan": null}, {"call": {"intent": "reminder_set_reminder", "words": {"what": "call the bank", "when": "tomorrow at nine"}}, "plan": 11}]]');
INSERT INTO "memory" VALUES('conversation.said','["boot 1", 4100.0, {"text": "It''s 3:06 PM.", "ask": null, "channel": "voice", "question": "", "fallback": null, "request": ""}]');
INSERT INTO "memory" VALUES('conversation.cut','["boot 1", 4100.0, {"text": "It''s 3:06 PM.", "ask": null, "channel": "voice", "question": "", "fallback": null, "request": ""}]');
INSERT INTO "memory" VALUES('conversation.latest_was_cut','["boot 1", 4100.0, true]');
CREATE TABLE notices (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL UNIQUE);
INSERT INTO "notices" VALUES(2,'You missed your alarm, which was due at 7 AM on Tuesday.');
CREATE TABLE plans (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        turn INTEGER REFERENCES turns ON DELETE SET NULL,
        channel TEXT NOT NULL,
        open INTEGER NOT NULL,
        at REAL NOT NULL,
        boot_id TEXT NOT NULL,
        monotonic REAL NOT NULL
    );
INSERT INTO "plans" VALUES(1,1,'voice',0,1773237600.0,'boot 1',100.0);
INSERT INTO "plans" VALUES(2,3,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(3,5,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(4,7,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(5,9,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(6,11,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(7,13,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(8,15,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(9,17,'voice',0,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(10,19,'voice',1,1773241600.0,'boot 1',4100.0);
INSERT INTO "plans" VALUES(11,23,'voice',0,1773241600.0,'boot 1',4100.0);
CREATE TABLE schedule (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        label TEXT NOT NULL,
        timing TEXT NOT NULL
    );
INSERT INTO "schedule" VALUES(2,'timer','pasta','{"length_s": 600.0, "boot_id": "boot 1", "ends_monotonic": 4700.0, "ends_at": 1773242200.0, "paused_left_s": 600.0}');
INSERT INTO "schedule" VALUES(3,'alarm','','{"local": "2026-03-12T07:00:00", "weekdays": [0, 1, 2, 3, 4], "month_day": null, "last": "", "provisional": null, "gap": 1, "nth": null, "step_minutes": null, "first": ""}');
INSERT INTO "schedule" VALUES(4,'reminder','to call the bank','{"local": "2026-03-12T09:00:00", "weekdays": [], "month_day": null, "last": "", "provisional": {"when": {"hour": 9, "minute": 0, "days_ahead": 1}, "lean": "soonest", "boot_id": "boot 1", "monotonic": 4100.0}, "gap": 1, "nth": null, "step_minutes": null, "first": ""}');
CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        plan INTEGER NOT NULL REFERENCES plans ON DELETE CASCADE,
        position REAL NOT NULL,
        step TEXT NOT NULL,
        call TEXT,
        state TEXT NOT NULL,
        outcome TEXT,
        asked INTEGER NOT NULL DEFAULT 0,
        unclear INTEGER NOT NULL DEFAULT 0,
        result TEXT NOT NULL DEFAULT '',
        undo TEXT
    );
INSERT INTO "steps" VALUES(1,1,0.0,'{"action": "timer.start", "summary": "start the timer for 1 second", "target": "", "arguments": {"seconds": 1.0}, "question": "", "unchanged": ""}','{"intent": "timer_start", "words": {"duration": "one second"}}','done',NULL,0,0,'Timer set for 1 second.','{"action": "undo.schedule", "summary": "take back the step to start the timer for 1 second", "target": "", "arguments": {"before": [], "added": 1, "say": "I removed the 1 second timer."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(2,2,0.0,'{"action": "timer.start", "summary": "start the pasta timer for 10 minutes", "target": "pasta", "arguments": {"seconds": 600.0}, "question": "", "unchanged": ""}','{"intent": "timer_start", "words": {"name": "pasta", "duration": "ten minutes"}}','done',NULL,0,0,'Pasta timer set for 10 minutes.','{"action": "undo.schedule", "summary": "take back the step to start the pasta timer for 10 minutes", "target": "", "arguments": {"before": [], "added": 2, "say": "I removed the pasta timer."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(3,3,0.0,'{"action": "timer.pause", "summary": "pause the pasta timer", "target": "pasta", "arguments": {"id": 2, "seconds": null}, "question": "", "unchanged": ""}','{"intent": "timer_pause", "words": {"name": "pasta"}}','done',NULL,0,0,'The pasta timer is paused with 10 minutes left.','{"action": "undo.schedule", "summary": "take back the step to pause the pasta timer", "target": "", "arguments": {"before": [{"kind": "timer", "label": "pasta", "timing": {"length_s": 600.0, "boot_id": "boot 1", "ends_monotonic": 4700.0, "ends_at": 1773242200.0, "paused_left_s": null}, "id": 2}], "added": null, "say": "The pasta timer is as it was."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(4,4,0.0,'{"action": "alarm.set", "summary": "set your alarm for 7 AM every weekday", "target": "alarm", "arguments": {"kind": "alarm", "label": "", "timing": {"local": "2026-03-12T07:00:00", "weekdays": [0, 1, 2, 3, 4], "month_day": null, "last": "", "provisional": null, "gap": 1, "nth": null, "step_minutes": null, "first": ""}, "id": null}, "question": "", "unchanged": ""}','{"intent": "alarm_set_alarm", "words": {"when": "at seven on weekdays"}}','done',NULL,0,0,'Alarm set for 7 AM every weekday.','{"action": "undo.schedule", "summary": "take back the step to set your alarm for 7 AM every weekday", "target": "", "arguments": {"before": [], "added": 3, "say": "I removed the alarm."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(5,5,0.0,'{"action": "list.add", "summary": "add milk and eggs to the shopping list", "target": "shopping", "arguments": {"texts": ["milk", "eggs"]}, "question": "", "unchanged": ""}','{"intent": "list_add", "words": {"items": "milk and eggs", "name": "shopping"}}','done',NULL,0,0,'I added milk and eggs to your shopping list.','{"action": "undo.list_add", "summary": "take back the step to add milk and eggs to the shopping list", "target": "shopping", "arguments": {"ids": [1, 2], "new": true, "say": "Your shopping list is as it was."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(6,6,0.0,'{"action": "list.remove", "summary": "take eggs off the shopping list", "target": "shopping", "arguments": {"ids": [2], "say": "I took eggs off your shopping list."}, "question": "", "unchanged": ""}','{"intent": "list_remove", "words": {"items": "eggs"}}','done',NULL,0,0,'I took eggs off your shopping list.','{"action": "undo.delete", "summary": "take back the step to take eggs off the shopping list", "target": "shopping", "arguments": {"batch": 1}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(7,7,0.0,'{"action": "list.add", "summary": "add socks to the packing list", "target": "packing", "arguments": {"texts": ["socks"]}, "question": "", "unchanged": ""}','{"intent": "list_add", "words": {"items": "socks", "name": "packing"}}','done',NULL,0,0,'I added socks to your packing list.','{"action": "undo.list_add", "summary": "take back the step to add socks to the packing list", "target": "packing", "arguments": {"ids": [3], "new": true, "say": "Your packing list is as it was."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(8,8,0.0,'{"action": "note.add", "summary": "save the note", "target": "notes", "arguments": {"texts": ["the caf\u00e9 key is under the pot"]}, "question": "", "unchanged": ""}','{"intent": "note_add", "words": {"note": "the caf\u00e9 key is under the pot"}}','done',NULL,0,0,'Noted: the café key is under the pot.','{"action": "undo.list_add", "summary": "take back the step to save the note", "target": "notes", "arguments": {"ids": [4], "new": true, "say": "I removed that note."}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(9,9,0.0,'{"action": "volume.set", "summary": "set the volume to 40", "target": "volume", "arguments": {"volume": 40}, "question": "", "unchanged": ""}','{"intent": "sound_set_volume", "words": {"level": "40"}}','done',NULL,0,0,'Volume 40.','{"action": "undo.preference", "summary": "take back the step to set the volume to 40", "target": "", "arguments": {"volume": 70}, "question": "", "unchanged": ""}');
INSERT INTO "steps" VALUES(10,10,0.0,'{"action": "list.delete", "summary": "delete the packing list", "target": "packing", "arguments": {}, "question": "Your packing list has 1 item. Delete the packing list?", "unchanged": "Your packing list is still there."}','{"intent": "list_delete", "words": {"name": "packing"}}','postponed','postponed',1,0,'',NULL);
INSERT INTO "steps" VALUES(11,11,0.0,'{"action": "reminder.set", "summary": "set your reminder to call the bank for 9 AM tomorrow", "target": "reminder to call the bank", "arguments": {"kind": "reminder", "label": "to call the bank", "timing": {"local": "2026-03-12T09:00:00", "weekdays": [], "month_day": null, "last": "", "provisional": {"when": {"hour": 9, "minute": 0, "days_ahead": 1}, "lean": "soonest", "boot_id": "boot 1", "monotonic": 4100.0}, "gap": 1, "nth": null, "step_minutes": null, "first": ""}, "id": null}, "question": "", "unchanged": ""}','{"intent": "reminder_set_reminder", "words": {"what": "call the bank", "when": "tomorrow at nine"}}','done',NULL,0,0,'I''ll remind you to call the bank at 9 AM tomorrow. My clock isn''t synchronised, so the time may be wrong.','{"action": "undo.schedule", "summary": "take back the step to set your reminder to call the bank for 9 AM tomorrow", "target": "", "arguments": {"before": [], "added": 4, "say": "I removed the reminder to call the bank."}, "question": "", "unchanged": ""}');
CREATE TABLE turns (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at REAL NOT NULL,
        role TEXT NOT NULL,
        text TEXT NOT NULL,
        interrupted INTEGER NOT NULL,
        talked_over TEXT NOT NULL,
        unheard TEXT NOT NULL,
        announcement INTEGER NOT NULL
    );
INSERT INTO "turns" VALUES(1,1773237600.0,'user','set a timer for one second',0,'','',0);
INSERT INTO "turns" VALUES(2,1773237600.0,'assistant','Timer set for 1 second.',0,'','',0);
INSERT INTO "turns" VALUES(3,1773241600.0,'user','set a pasta timer for ten minutes',0,'','',0);
INSERT INTO "turns" VALUES(4,1773241600.0,'assistant','You missed your 1 second timer, which was due at 2 PM on Wednesday. Pasta timer set for 10 minutes.',0,'','',0);
INSERT INTO "turns" VALUES(5,1773241600.0,'user','pause it',0,'','',0);
INSERT INTO "turns" VALUES(6,1773241600.0,'assistant','The pasta timer is paused with 10 minutes left.',0,'','',0);
INSERT INTO "turns" VALUES(7,1773241600.0,'user','wake me at seven on weekdays',0,'','',0);
INSERT INTO "turns" VALUES(8,1773241600.0,'assistant','Alarm set for 7 AM every weekday.',0,'','',0);
INSERT INTO "turns" VALUES(9,1773241600.0,'user','add milk and eggs to the shopping list',0,'','',0);
INSERT INTO "turns" VALUES(10,1773241600.0,'assistant','I added milk and eggs to your shopping list.',0,'','',0);
INSERT INTO "turns" VALUES(11,1773241600.0,'user','remove eggs from the list',0,'','',0);
INSERT INTO "turns" VALUES(12,1773241600.0,'assistant','I took eggs off your shopping list.',0,'','',0);
INSERT INTO "turns" VALUES(13,1773241600.0,'user','add socks to the packing list',0,'','',0);
INSERT INTO "turns" VALUES(14,1773241600.0,'assistant','I added socks to your packing list.',0,'','',0);
INSERT INTO "turns" VALUES(15,1773241600.0,'user','note that the café key is under the pot',0,'','',0);
INSERT INTO "turns" VALUES(16,1773241600.0,'assistant','Noted: the café key is under the pot.',0,'','',0);
INSERT INTO "turns" VALUES(17,1773241600.0,'user','volume 40',0,'','',0);
INSERT INTO "turns" VALUES(18,1773241600.0,'assistant','Volume 40.',0,'','',0);
INSERT INTO "turns" VALUES(19,1773241600.0,'user','delete the packing list',0,'','',0);
INSERT INTO "turns" VALUES(20,1773241600.0,'assistant','Your packing list has 1 item. Delete the packing list?',0,'','',0);
INSERT INTO "turns" VALUES(21,1773241600.0,'user','later',0,'','',0);
INSERT INTO "turns" VALUES(22,1773241600.0,'assistant','Okay, later. Your packing list is still there. Ask me what''s pending when you''re ready.',0,'','',0);
INSERT INTO "turns" VALUES(23,1773241600.0,'user','remind me to call the bank tomorrow at nine',0,'','',0);
INSERT INTO "turns" VALUES(24,1773241600.0,'assistant','I''ll remind you to call the bank at 9 AM tomorrow. My clock isn''t synchronised, so the time may be wrong.',0,'','',0);
INSERT INTO "turns" VALUES(25,1773241600.0,'user','what time is it',0,'','',0);
INSERT INTO "turns" VALUES(26,1773241600.0,'assistant','It''s',1,'','3:06 PM.',0);
CREATE INDEX turns_by_time ON turns (at);
CREATE INDEX plans_by_turn ON plans (turn);
CREATE INDEX open_plans ON plans (id) WHERE open;
CREATE INDEX steps_by_plan ON steps (plan, position);
CREATE INDEX items_by_list ON items (list);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('turns',26);
INSERT INTO "sqlite_sequence" VALUES('plans',11);
INSERT INTO "sqlite_sequence" VALUES('steps',11);
INSERT INTO "sqlite_sequence" VALUES('schedule',4);
INSERT INTO "sqlite_sequence" VALUES('notices',2);
INSERT INTO "sqlite_sequence" VALUES('lists',3);
INSERT INTO "sqlite_sequence" VALUES('items',4);
COMMIT;
PRAGMA user_version = 1;
