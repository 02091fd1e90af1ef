
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET @OLD_CHARACTER_SET_RESULTS=@@CHARACTER_SET_RESULTS */;
/*!40101 SET @OLD_COLLATION_CONNECTION=@@COLLATION_CONNECTION */;
/*!50503 SET NAMES utf8mb4 */;
/*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
/*!40103 SET TIME_ZONE='+00:00' */;
/*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
/*!40111 SET @OLD_SQL_NOTES=@@SQL_NOTES, SQL_NOTES=0 */;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `recorded_metadata` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `recorded_metadata`;
DROP TABLE IF EXISTS `ddl_change`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_change` (
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `version` bigint NOT NULL,
  `job_id` bigint NOT NULL,
  `before_text` longtext COLLATE utf8mb4_bin,
  `after_text` longtext COLLATE utf8mb4_bin,
  `changed_at` datetime(3) NOT NULL,
  PRIMARY KEY (`target`,`version`),
  UNIQUE KEY `change_by_job` (`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_change` WRITE;
/*!40000 ALTER TABLE `ddl_change` DISABLE KEYS */;
INSERT INTO `ddl_change` VALUES ('main',1,1,NULL,'CREATE TABLE `t` (\n  `id` int DEFAULT NULL\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:19.996'),('main',2,2,'CREATE TABLE `a` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','CREATE TABLE `a` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`),\n  KEY `n_2` (`n`,`id`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:21.378'),('main',3,4,'CREATE TABLE `a` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`),\n  KEY `n_2` (`n`,`id`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','CREATE TABLE `a` (\n  `id` int NOT NULL,\n  `n` bigint DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`),\n  KEY `n_2` (`n`,`id`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:26.378'),('main',4,5,'CREATE TABLE `a` (\n  `id` int NOT NULL,\n  `n` bigint DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`),\n  KEY `n_2` (`n`,`id`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','CREATE TABLE `a` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`),\n  KEY `n_2` (`n`,`id`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:27.971'),('main',5,6,'CREATE TABLE `e` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci',NULL,'2026-12-25 17:35:28.480'),('main',6,7,'CREATE TABLE `b` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','CREATE TABLE `b` (\n  `id` int NOT NULL,\n  `n` bigint DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:43.695'),('main',7,8,'CREATE TABLE `b` (\n  `id` int NOT NULL,\n  `n` bigint DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','CREATE TABLE `b` (\n  `id` int NOT NULL,\n  `n` bigint DEFAULT NULL,\n  `m` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:43.983'),('main',8,11,'CREATE TABLE `f` (\n  `id` int NOT NULL,\n  `n` int DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','CREATE TABLE `f` (\n  `id` int NOT NULL,\n  `n` bigint DEFAULT NULL,\n  PRIMARY KEY (`id`),\n  KEY `n` (`n`)\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci','2026-12-25 17:35:56.139');
/*!40000 ALTER TABLE `ddl_change` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_claim`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_claim` (
  `name` char(32) COLLATE utf8mb4_bin NOT NULL,
  `is_exclusive` tinyint(1) NOT NULL,
  `job_id` bigint NOT NULL,
  PRIMARY KEY (`name`,`is_exclusive`,`job_id`),
  KEY `claim_by_job` (`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_claim` WRITE;
/*!40000 ALTER TABLE `ddl_claim` DISABLE KEYS */;
INSERT INTO `ddl_claim` VALUES ('3c6b0115ed53a14b251ddc03b13cfc06',1,12),('5350580769fe83760e54658f00bba4b3',0,12),('3c6b0115ed53a14b251ddc03b13cfc06',1,13),('5350580769fe83760e54658f00bba4b3',0,13),('5350580769fe83760e54658f00bba4b3',0,14),('d2c25db5fff519c9380674b111a0b136',1,14);
/*!40000 ALTER TABLE `ddl_claim` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_event`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_event` (
  `event_id` bigint NOT NULL AUTO_INCREMENT,
  `job_id` bigint NOT NULL,
  `happened_at` datetime(3) NOT NULL,
  `actor` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `type` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `message` mediumtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`event_id`),
  KEY `event_by_job` (`job_id`,`event_id`)
) ENGINE=InnoDB AUTO_INCREMENT=111 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_event` WRITE;
/*!40000 ALTER TABLE `ddl_event` DISABLE KEYS */;
INSERT INTO `ddl_event` VALUES (1,1,'2026-12-25 17:35:19.580','alterflow','planned','direct: It reads no rows, so it runs as written'),(2,1,'2026-12-25 17:35:19.581','alterflow','running',''),(3,1,'2026-12-25 17:35:19.581','alterflow','step','apply'),(4,1,'2026-12-25 17:35:20.031','alterflow','done',''),(5,2,'2026-12-25 17:35:20.314','alterflow','step','plan'),(6,2,'2026-12-25 17:35:20.666','alterflow','planned','inplace: MySQL can build it with LOCK=NONE, and the table is small'),(7,2,'2026-12-25 17:35:20.709','alterflow','running',''),(8,2,'2026-12-25 17:35:20.971','alterflow','step','apply'),(9,2,'2026-12-25 17:35:21.391','alterflow','done',''),(10,3,'2026-12-25 17:35:21.618','alterflow','step','plan'),(11,3,'2026-12-25 17:35:21.746','alterflow','planned','blocking: The table is so small that MySQL\'s own copy ends in a moment'),(12,3,'2026-12-25 17:35:21.760','alterflow','running',''),(13,3,'2026-12-25 17:35:21.886','alterflow','step','apply'),(14,3,'2026-12-25 17:35:22.006','alterflow','gave-way','Out of range value for column \'n\' at row 128'),(15,3,'2026-12-25 17:35:22.089','alterflow','step','plan'),(16,3,'2026-12-25 17:35:22.337','alterflow','planned','copy: MySQL\'s own copy was tried and took too long'),(17,3,'2026-12-25 17:35:22.522','alterflow','step','prepare'),(18,3,'2026-12-25 17:35:22.861','alterflow','step','backfill'),(19,3,'2026-12-25 17:35:23.185','alterflow','rolling_back',''),(20,3,'2026-12-25 17:35:23.258','alterflow','step','roll-back'),(21,3,'2026-12-25 17:35:23.330','alterflow','failed',''),(22,4,'2026-12-25 17:35:23.586','alterflow','step','plan'),(23,4,'2026-12-25 17:35:23.892','alterflow','planned','copy: The job asks for strategy copy'),(24,4,'2026-12-25 17:35:23.948','alterflow','running',''),(25,4,'2026-12-25 17:35:24.123','alterflow','step','prepare'),(26,4,'2026-12-25 17:35:24.824','alterflow','step','backfill'),(27,4,'2026-12-25 17:35:25.271','alterflow','step','build-indexes'),(28,4,'2026-12-25 17:35:25.672','alterflow','step','verify'),(29,4,'2026-12-25 17:35:26.029','alterflow','step','cut-over'),(30,4,'2026-12-25 17:35:26.405','alterflow','done',''),(31,4,'2026-12-25 17:35:26.659','test','revert','By job 5'),(32,5,'2026-12-25 17:35:26.740','alterflow','step','plan'),(33,5,'2026-12-25 17:35:26.812','alterflow','planned','copy: The table that job 4 replaced is brought up to date, verified and swapped back'),(34,5,'2026-12-25 17:35:26.832','alterflow','running',''),(35,5,'2026-12-25 17:35:26.921','alterflow','step','prepare'),(36,5,'2026-12-25 17:35:27.100','alterflow','step','backfill'),(37,5,'2026-12-25 17:35:27.221','alterflow','step','build-indexes'),(38,5,'2026-12-25 17:35:27.341','alterflow','step','verify'),(39,5,'2026-12-25 17:35:27.689','alterflow','step','cut-over'),(40,5,'2026-12-25 17:35:27.991','alterflow','done',''),(41,6,'2026-12-25 17:35:28.198','alterflow','step','plan'),(42,6,'2026-12-25 17:35:28.301','alterflow','planned','direct: A rename sets shop.e aside, and a revert undoes that'),(43,6,'2026-12-25 17:35:28.301','alterflow','running',''),(44,6,'2026-12-25 17:35:28.301','alterflow','step','apply'),(45,6,'2026-12-25 17:35:28.518','alterflow','done',''),(46,7,'2026-12-25 17:35:28.796','alterflow','step','plan'),(47,7,'2026-12-25 17:35:29.163','alterflow','planned','copy: The job asks for a rate limit'),(48,7,'2026-12-25 17:35:29.204','alterflow','running',''),(49,7,'2026-12-25 17:35:29.366','alterflow','step','prepare'),(50,7,'2026-12-25 17:35:29.702','alterflow','step','backfill'),(51,7,'2026-12-25 17:35:30.332','test','pause',''),(52,7,'2026-12-25 17:35:31.212','alterflow','paused',''),(53,9,'2026-12-25 17:35:31.516','alterflow','step','plan'),(54,9,'2026-12-25 17:35:32.499','alterflow','planned','copy: The job asks for a rate limit'),(55,9,'2026-12-25 17:35:32.548','alterflow','running',''),(56,9,'2026-12-25 17:35:32.698','alterflow','step','prepare'),(57,9,'2026-12-25 17:35:33.725','alterflow','step','backfill'),(58,9,'2026-12-25 17:35:38.080','test','cancel',''),(59,9,'2026-12-25 17:35:38.080','alterflow','rolling_back',''),(60,9,'2026-12-25 17:35:38.824','alterflow','step','roll-back'),(61,9,'2026-12-25 17:35:39.159','alterflow','cancelled',''),(62,10,'2026-12-25 17:35:39.573','alterflow','step','plan'),(63,10,'2026-12-25 17:35:39.975','alterflow','planned','copy: The job asks for a rate limit'),(64,10,'2026-12-25 17:35:40.007','alterflow','running',''),(65,10,'2026-12-25 17:35:40.157','alterflow','step','prepare'),(66,10,'2026-12-25 17:35:40.618','alterflow','step','backfill'),(67,10,'2026-12-25 17:35:42.153','temporal','cancel','Its workflow was cancelled'),(68,10,'2026-12-25 17:35:42.153','alterflow','rolling_back',''),(69,10,'2026-12-25 17:35:42.180','alterflow','step','roll-back'),(70,10,'2026-12-25 17:35:42.228','alterflow','cancelled',''),(71,7,'2026-12-25 17:35:42.292','test','tune','{\"batchSize\":5000,\"maxRowsPerSecond\":0}'),(72,7,'2026-12-25 17:35:42.306','test','resume',''),(73,7,'2026-12-25 17:35:42.306','alterflow','queued',''),(74,7,'2026-12-25 17:35:42.335','alterflow','running',''),(75,7,'2026-12-25 17:35:42.609','alterflow','step','build-indexes'),(76,7,'2026-12-25 17:35:42.925','alterflow','step','verify'),(77,7,'2026-12-25 17:35:43.255','alterflow','step','cut-over'),(78,7,'2026-12-25 17:35:43.715','alterflow','done',''),(79,8,'2026-12-25 17:35:43.821','alterflow','step','plan'),(80,8,'2026-12-25 17:35:43.931','alterflow','planned','instant: MySQL can do it with ALGORITHM=INSTANT'),(81,8,'2026-12-25 17:35:43.931','alterflow','running',''),(82,8,'2026-12-25 17:35:43.931','alterflow','step','apply'),(83,8,'2026-12-25 17:35:43.992','alterflow','done',''),(84,11,'2026-12-25 17:35:44.107','alterflow','step','plan'),(85,11,'2026-12-25 17:35:44.229','alterflow','planned','copy: The job asks for a manual cut-over'),(86,11,'2026-12-25 17:35:44.241','alterflow','running',''),(87,11,'2026-12-25 17:35:44.290','alterflow','step','prepare'),(88,11,'2026-12-25 17:35:44.466','alterflow','step','backfill'),(89,11,'2026-12-25 17:35:44.685','alterflow','step','build-indexes'),(90,11,'2026-12-25 17:35:44.963','alterflow','step','verify'),(91,11,'2026-12-25 17:35:45.389','alterflow','ready',''),(92,11,'2026-12-25 17:35:45.502','alterflow','step','follow'),(93,11,'2026-12-25 17:35:55.295','test','cut-over',''),(94,11,'2026-12-25 17:35:55.295','alterflow','running',''),(95,11,'2026-12-25 17:35:55.559','alterflow','step','cut-over'),(96,11,'2026-12-25 17:35:56.162','alterflow','done',''),(97,12,'2026-12-25 17:35:56.295','alterflow','step','plan'),(98,12,'2026-12-25 17:35:56.440','alterflow','planned','copy: The job asks for a manual cut-over'),(99,12,'2026-12-25 17:35:56.451','alterflow','running',''),(100,12,'2026-12-25 17:35:56.533','alterflow','step','prepare'),(101,12,'2026-12-25 17:35:56.775','alterflow','step','backfill'),(102,12,'2026-12-25 17:35:56.937','alterflow','step','build-indexes'),(103,12,'2026-12-25 17:35:57.177','alterflow','step','verify'),(104,12,'2026-12-25 17:35:57.304','alterflow','ready',''),(105,12,'2026-12-25 17:35:57.355','alterflow','step','follow'),(106,14,'2026-12-25 17:35:57.443','alterflow','step','plan'),(107,14,'2026-12-25 17:35:57.537','alterflow','planned','copy: The job asks for a rate limit'),(108,14,'2026-12-25 17:35:57.548','alterflow','running',''),(109,14,'2026-12-25 17:35:57.590','alterflow','step','prepare'),(110,14,'2026-12-25 17:35:57.770','alterflow','step','backfill');
/*!40000 ALTER TABLE `ddl_event` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_history`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_history` (
  `job_id` bigint NOT NULL,
  `state` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `queue` varchar(16) COLLATE utf8mb4_bin DEFAULT NULL,
  `method` varchar(16) COLLATE utf8mb4_bin DEFAULT NULL,
  `options_json` text COLLATE utf8mb4_bin NOT NULL,
  `plan_json` longtext COLLATE utf8mb4_bin,
  `progress_json` text COLLATE utf8mb4_bin,
  `rates_json` mediumtext COLLATE utf8mb4_bin,
  `warnings_json` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `error_json` mediumtext COLLATE utf8mb4_bin,
  `schema_version` bigint DEFAULT NULL,
  `started_at` datetime(3) DEFAULT NULL,
  `finished_at` datetime(3) NOT NULL,
  PRIMARY KEY (`job_id`),
  KEY `history_by_state` (`state`,`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_history` WRITE;
/*!40000 ALTER TABLE `ddl_history` DISABLE KEYS */;
INSERT INTO `ddl_history` VALUES (1,'done','general','direct','{}','{\"method\":\"direct\",\"reason\":\"It reads no rows, so it runs as written\",\"sql\":\"CREATE TABLE t (id INT)\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":0,\"extraBytes\":0,\"before\":null,\"after\":null,\"sideSchemas\":false,\"setAside\":[],\"revertible\":false,\"warnings\":[]}',NULL,NULL,'[]',NULL,1,'2026-12-25 17:35:19.551','2026-12-25 17:35:20.032'),(2,'done','reorg','inplace','{}','{\"method\":\"inplace\",\"reason\":\"MySQL can build it with LOCK=NONE, and the table is small\",\"sql\":\"ALTER TABLE `shop`.`a` ALGORITHM=INPLACE, LOCK=NONE, ADD KEY (n, id)\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":false,\"warnings\":[]}',NULL,NULL,'[]',NULL,2,'2026-12-25 17:35:20.279','2026-12-25 17:35:21.391'),(3,'failed','reorg','copy','{}','{\"method\":\"copy\",\"reason\":\"MySQL\'s own copy was tried and took too long\",\"sql\":\"ALTER TABLE a MODIFY n TINYINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` tinyint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"tinyint\",\"columnType\":\"tinyint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":3,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','{\"rowsCopied\":0,\"rowsEstimated\":200,\"percent\":0.0,\"rowsPerSecond\":0.0,\"etaSeconds\":null}','[{\"at\":\"2026-12-25T17:35:22.714Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:22.904Z\",\"rowsPerSecond\":0.0}]','[]','{\"code\":\"DATA_DOES_NOT_FIT\",\"message\":\"Cannot alter shop.a: the row (id = 128) does not fit: Out of range value for column \'n\'. Change or delete the row, and submit again\",\"mysqlErrno\":1264}',NULL,'2026-12-25 17:35:21.605','2026-12-25 17:35:23.330'),(4,'done','reorg','copy','{\"strategy\":\"copy\"}','{\"method\":\"copy\",\"reason\":\"The job asks for strategy copy\",\"sql\":\"ALTER TABLE a MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','{\"rowsCopied\":200,\"rowsEstimated\":200,\"percent\":100.0,\"rowsPerSecond\":0.0,\"etaSeconds\":null}','[{\"at\":\"2026-12-25T17:35:24.532Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:24.599Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:24.866Z\",\"rowsPerSecond\":0.0}]','[]',NULL,3,'2026-12-25 17:35:23.535','2026-12-25 17:35:26.405'),(5,'done','reorg','copy','{}','{\"method\":\"copy\",\"reason\":\"The table that job 4 replaced is brought up to date, verified and swapped back\",\"sql\":\"\",\"timeZone\":\"+00:00\",\"bounded\":false,\"replicaSafe\":true,\"rowsEstimated\":200,\"extraBytes\":0,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"a\"},\"text\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n_2\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false},{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":false,\"warnings\":[]}','{\"rowsCopied\":200,\"rowsEstimated\":200,\"percent\":100.0,\"rowsPerSecond\":0.0,\"etaSeconds\":null}','[]','[]',NULL,4,'2026-12-25 17:35:26.708','2026-12-25 17:35:27.992'),(6,'done','general','direct','{}','{\"method\":\"direct\",\"reason\":\"A rename sets shop.e aside, and a revert undoes that\",\"sql\":\"DROP TABLE e\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":0,\"before\":null,\"after\":null,\"sideSchemas\":false,\"setAside\":[{\"schema\":\"shop\",\"name\":\"e\"}],\"revertible\":true,\"warnings\":[]}',NULL,NULL,'[]',NULL,5,'2026-12-25 17:35:28.167','2026-12-25 17:35:28.518'),(7,'done','reorg','copy','{\"batchSize\":5000,\"maxRowsPerSecond\":0}','{\"method\":\"copy\",\"reason\":\"The job asks for a rate limit\",\"sql\":\"ALTER TABLE b MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"b\"},\"text\":\"CREATE TABLE `b` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"b\"},\"text\":\"CREATE TABLE `b` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','{\"rowsCopied\":200,\"rowsEstimated\":200,\"percent\":100.0,\"rowsPerSecond\":0.0,\"etaSeconds\":null}','[{\"at\":\"2026-12-25T17:35:29.563Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:29.725Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:30.174Z\",\"rowsPerSecond\":11.3},{\"at\":\"2026-12-25T17:35:30.732Z\",\"rowsPerSecond\":10.1},{\"at\":\"2026-12-25T17:35:30.980Z\",\"rowsPerSecond\":8.1},{\"at\":\"2026-12-25T17:35:42.401Z\",\"rowsPerSecond\":0.0}]','[]',NULL,6,'2026-12-25 17:35:28.753','2026-12-25 17:35:43.715'),(8,'done','general','instant','{}','{\"method\":\"instant\",\"reason\":\"MySQL can do it with ALGORITHM=INSTANT\",\"sql\":\"ALTER TABLE `shop`.`b` ALGORITHM=INSTANT, ADD m INT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":0,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"b\"},\"text\":\"CREATE TABLE `b` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"b\"},\"text\":\"CREATE TABLE `b` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  `m` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"m\",\"position\":2,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":false,\"warnings\":[]}',NULL,NULL,'[]',NULL,7,'2026-12-25 17:35:43.805','2026-12-25 17:35:43.992'),(9,'cancelled','reorg','copy','{\"maxRowsPerSecond\":10}','{\"method\":\"copy\",\"reason\":\"The job asks for a rate limit\",\"sql\":\"ALTER TABLE c MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"c\"},\"text\":\"CREATE TABLE `c` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"c\"},\"text\":\"CREATE TABLE `c` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','{\"rowsCopied\":45,\"rowsEstimated\":200,\"percent\":22.5,\"rowsPerSecond\":9.3,\"etaSeconds\":17}','[{\"at\":\"2026-12-25T17:35:33.217Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:33.865Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:34.090Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:34.621Z\",\"rowsPerSecond\":6.6},{\"at\":\"2026-12-25T17:35:35.174Z\",\"rowsPerSecond\":7.6},{\"at\":\"2026-12-25T17:35:35.709Z\",\"rowsPerSecond\":8.1},{\"at\":\"2026-12-25T17:35:36.251Z\",\"rowsPerSecond\":8.4},{\"at\":\"2026-12-25T17:35:36.788Z\",\"rowsPerSecond\":8.5},{\"at\":\"2026-12-25T17:35:37.405Z\",\"rowsPerSecond\":8.5},{\"at\":\"2026-12-25T17:35:37.992Z\",\"rowsPerSecond\":9.7},{\"at\":\"2026-12-25T17:35:38.520Z\",\"rowsPerSecond\":9.6},{\"at\":\"2026-12-25T17:35:38.716Z\",\"rowsPerSecond\":9.3}]','[]',NULL,NULL,'2026-12-25 17:35:31.484','2026-12-25 17:35:39.159'),(10,'cancelled','reorg','copy','{\"maxRowsPerSecond\":10}','{\"method\":\"copy\",\"reason\":\"The job asks for a rate limit\",\"sql\":\"ALTER TABLE c MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"c\"},\"text\":\"CREATE TABLE `c` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"c\"},\"text\":\"CREATE TABLE `c` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','{\"rowsCopied\":15,\"rowsEstimated\":200,\"percent\":7.5,\"rowsPerSecond\":10.2,\"etaSeconds\":18}','[{\"at\":\"2026-12-25T17:35:40.402Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:40.650Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:41.049Z\",\"rowsPerSecond\":12.5},{\"at\":\"2026-12-25T17:35:41.573Z\",\"rowsPerSecond\":10.8},{\"at\":\"2026-12-25T17:35:42.082Z\",\"rowsPerSecond\":10.5},{\"at\":\"2026-12-25T17:35:42.114Z\",\"rowsPerSecond\":10.2}]','[]',NULL,NULL,'2026-12-25 17:35:39.518','2026-12-25 17:35:42.228'),(11,'done','reorg','copy','{\"cutOver\":\"manual\"}','{\"method\":\"copy\",\"reason\":\"The job asks for a manual cut-over\",\"sql\":\"ALTER TABLE f MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"f\"},\"text\":\"CREATE TABLE `f` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"f\"},\"text\":\"CREATE TABLE `f` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','{\"rowsCopied\":200,\"rowsEstimated\":200,\"percent\":100.0,\"rowsPerSecond\":0.0,\"etaSeconds\":null}','[{\"at\":\"2026-12-25T17:35:44.398Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:44.485Z\",\"rowsPerSecond\":0.0}]','[]',NULL,8,'2026-12-25 17:35:44.098','2026-12-25 17:35:56.162');
/*!40000 ALTER TABLE `ddl_history` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_job`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_job` (
  `job_id` bigint NOT NULL,
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `state` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `step` varchar(32) COLLATE utf8mb4_bin DEFAULT NULL,
  `schema_state` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `lane` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `queue` varchar(16) COLLATE utf8mb4_bin DEFAULT NULL,
  `method` varchar(16) COLLATE utf8mb4_bin DEFAULT NULL,
  `options_json` text COLLATE utf8mb4_bin NOT NULL,
  `plan_json` longtext COLLATE utf8mb4_bin,
  `ruled_out` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `slot` varchar(8) COLLATE utf8mb4_bin NOT NULL,
  `pause_requested` tinyint(1) NOT NULL,
  `cancel_requested` tinyint(1) NOT NULL,
  `cut_over_requested` tinyint(1) NOT NULL,
  `parked` tinyint(1) NOT NULL,
  `workflow_started` tinyint(1) NOT NULL,
  `wake_at` datetime(3) DEFAULT NULL,
  `ticket` bigint NOT NULL,
  `waiting_json` text COLLATE utf8mb4_bin,
  `lock_wanted_at` datetime(3) DEFAULT NULL,
  `warnings_json` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `error_json` mediumtext COLLATE utf8mb4_bin,
  `started_at` datetime(3) DEFAULT NULL,
  PRIMARY KEY (`job_id`),
  KEY `job_by_slot` (`target`,`slot`,`job_id`),
  KEY `job_by_state` (`state`,`job_id`),
  KEY `job_by_wake` (`wake_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_job` WRITE;
/*!40000 ALTER TABLE `ddl_job` DISABLE KEYS */;
INSERT INTO `ddl_job` VALUES (12,'main','ready','follow','write_reorganization','reorg','reorg','copy','{\"cutOver\":\"manual\"}','{\"method\":\"copy\",\"reason\":\"The job asks for a manual cut-over\",\"sql\":\"ALTER TABLE c MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"c\"},\"text\":\"CREATE TABLE `c` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"c\"},\"text\":\"CREATE TABLE `c` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','','none',0,0,0,0,1,NULL,1798220160499,NULL,NULL,'[]',NULL,'2026-12-25 17:35:56.276'),(13,'main','queued',NULL,'none','reorg',NULL,NULL,'{}',NULL,'','none',0,0,1,1,1,NULL,0,NULL,NULL,'[]',NULL,NULL),(14,'main','running','backfill','write_reorganization','reorg','reorg','copy','{\"maxRowsPerSecond\":10}','{\"method\":\"copy\",\"reason\":\"The job asks for a rate limit\",\"sql\":\"ALTER TABLE d MODIFY n BIGINT\",\"timeZone\":\"Europe/Berlin\",\"bounded\":false,\"replicaSafe\":false,\"rowsEstimated\":200,\"extraBytes\":32768,\"before\":{\"name\":{\"schema\":\"shop\",\"name\":\"d\"},\"text\":\"CREATE TABLE `d` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"after\":{\"name\":{\"schema\":\"shop\",\"name\":\"d\"},\"text\":\"CREATE TABLE `d` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"engine\":\"InnoDB\",\"partitioned\":false,\"columns\":[{\"name\":\"id\",\"position\":0,\"dataType\":\"int\",\"columnType\":\"int\",\"nullable\":false,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":10,\"scale\":0,\"fractionalDigits\":0},{\"name\":\"n\",\"position\":1,\"dataType\":\"bigint\",\"columnType\":\"bigint\",\"nullable\":true,\"defaultValue\":null,\"extra\":\"\",\"expression\":\"\",\"characterSet\":null,\"collation\":null,\"characterLength\":0,\"byteLength\":0,\"precision\":19,\"scale\":0,\"fractionalDigits\":0}],\"indexes\":[{\"name\":\"PRIMARY\",\"unique\":true,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"id\",\"expression\":null,\"prefix\":0,\"descending\":false}]},{\"name\":\"n\",\"unique\":false,\"type\":\"BTREE\",\"visible\":true,\"parts\":[{\"column\":\"n\",\"expression\":null,\"prefix\":0,\"descending\":false}]}]},\"sideSchemas\":false,\"setAside\":[],\"revertible\":true,\"warnings\":[]}','','held',0,0,1,0,1,NULL,1798220157721,NULL,NULL,'[]',NULL,'2026-12-25 17:35:57.433');
/*!40000 ALTER TABLE `ddl_job` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_kept`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_kept` (
  `job_id` bigint NOT NULL,
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `kept_json` longtext COLLATE utf8mb4_bin NOT NULL,
  `revertible` tinyint(1) NOT NULL,
  `expires_at` datetime(3) NOT NULL,
  `used_by` bigint DEFAULT NULL,
  PRIMARY KEY (`job_id`),
  KEY `kept_by_expiry` (`expires_at`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_kept` WRITE;
/*!40000 ALTER TABLE `ddl_kept` DISABLE KEYS */;
INSERT INTO `ddl_kept` VALUES (5,'main','{\"working\":{\"mark\":\"_af_5_61d97dae\",\"source\":{\"schema\":\"shop\",\"name\":\"a\"},\"sideSchemas\":false},\"tables\":[{\"original\":{\"schema\":\"shop\",\"name\":\"a\"},\"keptAs\":{\"schema\":\"shop\",\"name\":\"_af_5_61d97dae_old\"},\"bytes\":49152,\"innodbId\":1099}],\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":270739,\"gtids\":null},\"replacement\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`),\\n  KEY `n_2` (`n`,`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\"}',0,'2026-12-26 17:35:27.980',NULL),(6,'main','{\"working\":{\"mark\":\"_af_6_5c9ba75e\",\"source\":{\"schema\":\"shop\",\"name\":\"e\"},\"sideSchemas\":false},\"tables\":[{\"original\":{\"schema\":\"shop\",\"name\":\"e\"},\"keptAs\":{\"schema\":\"shop\",\"name\":\"_af_6_5c9ba75e_old0\"},\"bytes\":32768,\"innodbId\":1069}],\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"position\":null,\"replacement\":null}',1,'2026-12-26 17:35:28.494',NULL),(7,'main','{\"working\":{\"mark\":\"_af_7_dcbafff0\",\"source\":{\"schema\":\"shop\",\"name\":\"b\"},\"sideSchemas\":false},\"tables\":[{\"original\":{\"schema\":\"shop\",\"name\":\"b\"},\"keptAs\":{\"schema\":\"shop\",\"name\":\"_af_7_dcbafff0_old\"},\"bytes\":32768,\"innodbId\":1066}],\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":557515,\"gtids\":null},\"replacement\":\"CREATE TABLE `b` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\"}',1,'2026-12-26 17:35:43.709',NULL),(11,'main','{\"working\":{\"mark\":\"_af_11_47756525\",\"source\":{\"schema\":\"shop\",\"name\":\"f\"},\"sideSchemas\":false},\"tables\":[{\"original\":{\"schema\":\"shop\",\"name\":\"f\"},\"keptAs\":{\"schema\":\"shop\",\"name\":\"_af_11_47756525_old\"},\"bytes\":32768,\"innodbId\":1070}],\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":986194,\"gtids\":null},\"replacement\":\"CREATE TABLE `f` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\"}',1,'2026-12-26 17:35:56.156',NULL);
/*!40000 ALTER TABLE `ddl_kept` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_migration`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_migration` (
  `installed_rank` int NOT NULL,
  `version` varchar(50) DEFAULT NULL,
  `description` varchar(200) NOT NULL,
  `type` varchar(20) NOT NULL,
  `script` varchar(1000) NOT NULL,
  `checksum` int DEFAULT NULL,
  `installed_by` varchar(100) NOT NULL,
  `installed_on` timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
  `execution_time` int NOT NULL,
  `success` tinyint(1) NOT NULL,
  PRIMARY KEY (`installed_rank`),
  KEY `ddl_migration_s_idx` (`success`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_migration` WRITE;
/*!40000 ALTER TABLE `ddl_migration` DISABLE KEYS */;
INSERT INTO `ddl_migration` VALUES (1,'1','jobs','SQL','V1__jobs.sql',1300930524,'alterflow','2026-12-25 17:35:12',650,1);
/*!40000 ALTER TABLE `ddl_migration` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_object`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_object` (
  `name` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `job_id` bigint NOT NULL,
  `database_name` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `changed` tinyint(1) NOT NULL,
  PRIMARY KEY (`name`,`job_id`,`database_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_object` WRITE;
/*!40000 ALTER TABLE `ddl_object` DISABLE KEYS */;
INSERT INTO `ddl_object` VALUES ('a',2,'shop',1),('a',3,'shop',1),('a',4,'shop',1),('a',5,'shop',1),('b',7,'shop',1),('b',8,'shop',1),('c',9,'shop',1),('c',10,'shop',1),('c',12,'shop',1),('c',13,'shop',1),('d',14,'shop',1),('e',6,'shop',1),('f',11,'shop',1),('t',1,'shop',1);
/*!40000 ALTER TABLE `ddl_object` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_queue`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_queue` (
  `job_id` bigint NOT NULL,
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `lane` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `started` tinyint(1) NOT NULL,
  PRIMARY KEY (`job_id`),
  KEY `queue_in_order` (`target`,`lane`,`started`,`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_queue` WRITE;
/*!40000 ALTER TABLE `ddl_queue` DISABLE KEYS */;
/*!40000 ALTER TABLE `ddl_queue` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_reorg`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_reorg` (
  `job_id` bigint NOT NULL,
  `epoch` bigint NOT NULL,
  `checkpoint_json` longtext COLLATE utf8mb4_bin NOT NULL,
  `progress_json` text COLLATE utf8mb4_bin NOT NULL,
  `rates_json` mediumtext COLLATE utf8mb4_bin NOT NULL,
  `updated_at` datetime(3) NOT NULL,
  PRIMARY KEY (`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_reorg` WRITE;
/*!40000 ALTER TABLE `ddl_reorg` DISABLE KEYS */;
INSERT INTO `ddl_reorg` VALUES (12,6,'{\"phase\":\"FOLLOW\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":1126766,\"gtids\":null},\"frontier\":null,\"rows\":200,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_12_11a24d87_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}','{\"rowsCopied\":200,\"rowsEstimated\":200,\"percent\":100.0,\"rowsPerSecond\":0.0,\"etaSeconds\":null}','[{\"at\":\"2026-12-25T17:35:56.688Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:56.789Z\",\"rowsPerSecond\":0.0}]','2026-12-25 17:36:00.645'),(14,2,'{\"phase\":\"BACKFILL\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":1156025,\"gtids\":null},\"frontier\":{\"literals\":[\"60\"]},\"rows\":60,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_14_63622da5_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}','{\"rowsCopied\":60,\"rowsEstimated\":200,\"percent\":30.0,\"rowsPerSecond\":9.8,\"etaSeconds\":14}','[{\"at\":\"2026-12-25T17:35:57.683Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:57.782Z\",\"rowsPerSecond\":0.0},{\"at\":\"2026-12-25T17:35:58.256Z\",\"rowsPerSecond\":10.6},{\"at\":\"2026-12-25T17:35:58.771Z\",\"rowsPerSecond\":10.1},{\"at\":\"2026-12-25T17:35:59.282Z\",\"rowsPerSecond\":10.0},{\"at\":\"2026-12-25T17:35:59.800Z\",\"rowsPerSecond\":9.9},{\"at\":\"2026-12-25T17:36:00.310Z\",\"rowsPerSecond\":9.9},{\"at\":\"2026-12-25T17:36:00.820Z\",\"rowsPerSecond\":9.9},{\"at\":\"2026-12-25T17:36:01.331Z\",\"rowsPerSecond\":9.9},{\"at\":\"2026-12-25T17:36:01.840Z\",\"rowsPerSecond\":9.9},{\"at\":\"2026-12-25T17:36:02.350Z\",\"rowsPerSecond\":9.9},{\"at\":\"2026-12-25T17:36:02.861Z\",\"rowsPerSecond\":9.8},{\"at\":\"2026-12-25T17:36:03.376Z\",\"rowsPerSecond\":10.9},{\"at\":\"2026-12-25T17:36:03.864Z\",\"rowsPerSecond\":9.8}]','2026-12-25 17:36:03.864');
/*!40000 ALTER TABLE `ddl_reorg` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_request_key`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_request_key` (
  `key_digest` char(64) COLLATE utf8mb4_bin NOT NULL,
  `body_digest` char(64) COLLATE utf8mb4_bin NOT NULL,
  `submission_id` char(36) COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`key_digest`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_request_key` WRITE;
/*!40000 ALTER TABLE `ddl_request_key` DISABLE KEYS */;
/*!40000 ALTER TABLE `ddl_request_key` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_schema_version`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_schema_version` (
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `version` bigint NOT NULL,
  PRIMARY KEY (`target`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_schema_version` WRITE;
/*!40000 ALTER TABLE `ddl_schema_version` DISABLE KEYS */;
INSERT INTO `ddl_schema_version` VALUES ('main',8);
/*!40000 ALTER TABLE `ddl_schema_version` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_statement`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_statement` (
  `job_id` bigint NOT NULL AUTO_INCREMENT,
  `token` char(8) COLLATE utf8mb4_bin NOT NULL,
  `submission_id` char(36) COLLATE utf8mb4_bin NOT NULL,
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `database_name` varchar(64) COLLATE utf8mb4_bin DEFAULT NULL,
  `sql_text` longtext COLLATE utf8mb4_bin NOT NULL,
  `type` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `objects_json` longtext COLLATE utf8mb4_bin NOT NULL,
  `context_json` text COLLATE utf8mb4_bin NOT NULL,
  `revert_of` bigint DEFAULT NULL,
  `submitted_by` varchar(128) COLLATE utf8mb4_bin NOT NULL,
  `created_at` datetime(3) NOT NULL,
  PRIMARY KEY (`job_id`),
  KEY `statement_by_submission` (`submission_id`,`job_id`),
  KEY `statement_by_target` (`target`,`job_id`),
  KEY `statement_by_database` (`database_name`,`job_id`)
) ENGINE=InnoDB AUTO_INCREMENT=15 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_statement` WRITE;
/*!40000 ALTER TABLE `ddl_statement` DISABLE KEYS */;
INSERT INTO `ddl_statement` VALUES (1,'541a5385','d1e5dedd-5a1c-4bd6-b82a-b936a835d4d3','main','shop','CREATE TABLE t (id INT)','create_table','[{\"database\":\"shop\",\"name\":\"t\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:16.601'),(2,'271faa8c','978c0e37-c8ad-4db8-b488-26fbc1c889ab','main','shop','ALTER TABLE a ADD KEY (n, id)','alter_table','[{\"database\":\"shop\",\"name\":\"a\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:20.148'),(3,'d722f9f2','ea7d074e-57f8-45bd-aaeb-8f37dee5de81','main','shop','ALTER TABLE a MODIFY n TINYINT','alter_table','[{\"database\":\"shop\",\"name\":\"a\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:21.504'),(4,'66077330','3992fff9-2b5a-49ff-bd09-cd37c9d50e1c','main','shop','ALTER TABLE a MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"a\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:23.393'),(5,'61d97dae','d103d4a2-049c-4527-aa0d-b90a4ad02276','main','shop','-- Revert job 4','revert','[{\"database\":\"shop\",\"name\":\"a\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',4,'test','2026-12-25 17:35:26.618'),(6,'5c9ba75e','2661407c-ee7e-41d3-bc8d-abe899e40902','main','shop','DROP TABLE e','drop_table','[{\"database\":\"shop\",\"name\":\"e\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:28.054'),(7,'dcbafff0','0f0315f8-0c37-4967-bbee-6ba731c5774d','main','shop','ALTER TABLE b MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"b\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:28.600'),(8,'17c0a604','b685de33-14a7-4c9c-943d-8a3ef4b307bd','main','shop','ALTER TABLE b ADD m INT','alter_table','[{\"database\":\"shop\",\"name\":\"b\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:30.236'),(9,'27d0fa1f','1fb72297-bf88-49ea-a933-58d2791a038a','main','shop','ALTER TABLE c MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"c\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:31.351'),(10,'1fc0d33a','4773a34d-31c0-4df8-91be-c54f86aef0a4','main','shop','ALTER TABLE c MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"c\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:39.328'),(11,'47756525','9c8964ee-a1e7-4891-82fa-4b918349fe6c','main','shop','ALTER TABLE f MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"f\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:44.050'),(12,'11a24d87','bae5c36c-1510-4515-a5bc-b9f1d2eae3a4','main','shop','ALTER TABLE c MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"c\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:56.207'),(13,'f3ae0434','093c92db-b5c6-46dd-9031-5266bfcf06af','main','shop','ALTER TABLE c ADD m INT','alter_table','[{\"database\":\"shop\",\"name\":\"c\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:57.327'),(14,'63622da5','a8eab789-63bd-450a-a584-87c372f169b8','main','shop','ALTER TABLE d MODIFY n BIGINT','alter_table','[{\"database\":\"shop\",\"name\":\"d\"}]','{\"database\":\"shop\",\"session\":{\"sqlMode\":\"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION\",\"timeZone\":\"Europe/Berlin\",\"foreignKeyChecks\":true,\"characterSet\":null,\"collation\":null},\"serverVersion\":80402,\"defaults\":{}}',NULL,'test','2026-12-25 17:35:57.366');
/*!40000 ALTER TABLE `ddl_statement` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_target`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_target` (
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `mode` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `paused` tinyint(1) NOT NULL,
  PRIMARY KEY (`target`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_target` WRITE;
/*!40000 ALTER TABLE `ddl_target` DISABLE KEYS */;
INSERT INTO `ddl_target` VALUES ('main','concurrent',0);
/*!40000 ALTER TABLE `ddl_target` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `ddl_tie`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `ddl_tie` (
  `job_id` bigint NOT NULL,
  `target` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `ties_json` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`job_id`),
  KEY `tie_by_target` (`target`,`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `ddl_tie` WRITE;
/*!40000 ALTER TABLE `ddl_tie` DISABLE KEYS */;
/*!40000 ALTER TABLE `ddl_tie` ENABLE KEYS */;
UNLOCK TABLES;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `_alterflow` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `_alterflow`;
DROP TABLE IF EXISTS `job_control`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `job_control` (
  `mark` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `job_id` bigint NOT NULL,
  `ticket` bigint NOT NULL,
  `epoch` bigint NOT NULL,
  `marker` bigint NOT NULL DEFAULT '0',
  `intent` longtext COLLATE utf8mb4_bin,
  `checkpoint` longtext COLLATE utf8mb4_bin,
  `swap_position` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`mark`),
  KEY `by_epoch` (`mark`,`epoch`),
  KEY `by_job` (`job_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `job_control` WRITE;
/*!40000 ALTER TABLE `job_control` DISABLE KEYS */;
INSERT INTO `job_control` VALUES ('_af_10_1fc0d33a',10,1798220142167,3,8,NULL,'{\"phase\":\"BACKFILL\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":470566,\"gtids\":null},\"frontier\":{\"literals\":[\"15\"]},\"rows\":15,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_10_1fc0d33a_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}',NULL),('_af_11_47756525',11,1798220155507,36,71,NULL,'{\"phase\":\"FOLLOW\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":984302,\"gtids\":null},\"frontier\":null,\"rows\":200,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_11_47756525_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}','{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":986194,\"gtids\":null}'),('_af_12_11a24d87',12,1798220160499,6,10,NULL,'{\"phase\":\"FOLLOW\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":1126766,\"gtids\":null},\"frontier\":null,\"rows\":200,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_12_11a24d87_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}',NULL),('_af_14_63622da5',14,1798220157721,2,27,NULL,'{\"phase\":\"BACKFILL\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":1156025,\"gtids\":null},\"frontier\":{\"literals\":[\"60\"]},\"rows\":60,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_14_63622da5_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}',NULL),('_af_1_541a5385',1,1798220119023,1,0,'{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"serverVersion\":\"8.4.2\",\"onceOnly\":false,\"objects\":[{\"name\":{\"kind\":\"TABLE\",\"schema\":\"shop\",\"name\":\"t\"},\"definition\":null,\"marks\":{}}]}',NULL,NULL),('_af_2_271faa8c',2,1798220120797,1,0,'{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"serverVersion\":\"8.4.2\",\"onceOnly\":false,\"objects\":[{\"name\":{\"kind\":\"TABLE\",\"schema\":\"shop\",\"name\":\"a\"},\"definition\":\"CREATE TABLE `a` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"marks\":{}}]}',NULL,NULL),('_af_3_d722f9f2',3,1798220123231,4,3,NULL,'{\"phase\":\"BACKFILL\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":97333,\"gtids\":null},\"frontier\":null,\"rows\":0,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_3_d722f9f2_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`), ADD KEY `n_2` (`n`,`id`)\"]}',NULL),('_af_4_66077330',4,1798220125947,5,9,NULL,'{\"phase\":\"FOLLOW\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":203090,\"gtids\":null},\"frontier\":null,\"rows\":200,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_4_66077330_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`), ADD KEY `n_2` (`n`,`id`)\"]}','{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":205078,\"gtids\":null}'),('_af_5_61d97dae',5,1798220127565,3,6,NULL,'{\"phase\":\"FOLLOW\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":269167,\"gtids\":null},\"frontier\":null,\"rows\":200,\"deferred\":[],\"builds\":[]}','{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":270739,\"gtids\":null}'),('_af_6_5c9ba75e',6,1798220128281,1,0,'{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"serverVersion\":\"8.4.2\",\"onceOnly\":false,\"objects\":[{\"name\":{\"kind\":\"TABLE\",\"schema\":\"shop\",\"name\":\"e\"},\"definition\":\"CREATE TABLE `e` (\\n  `id` int NOT NULL,\\n  `n` int DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"marks\":{}}]}',NULL,NULL),('_af_7_dcbafff0',7,1798220143193,6,14,NULL,'{\"phase\":\"FOLLOW\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":555631,\"gtids\":null},\"frontier\":null,\"rows\":200,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_7_dcbafff0_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}','{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":557515,\"gtids\":null}'),('_af_8_17c0a604',8,1798220143924,1,0,'{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"serverVersion\":\"8.4.2\",\"onceOnly\":false,\"objects\":[{\"name\":{\"kind\":\"TABLE\",\"schema\":\"shop\",\"name\":\"b\"},\"definition\":\"CREATE TABLE `b` (\\n  `id` int NOT NULL,\\n  `n` bigint DEFAULT NULL,\\n  PRIMARY KEY (`id`),\\n  KEY `n` (`n`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci\",\"marks\":{}}]}',NULL,NULL),('_af_9_27d0fa1f',9,1798220138803,3,20,NULL,'{\"phase\":\"BACKFILL\",\"position\":{\"serverUuid\":\"849eb647-0089-11f2-a722-02fc00000001\",\"file\":\"binlog.000001\",\"offset\":407462,\"gtids\":null},\"frontier\":{\"literals\":[\"45\"]},\"rows\":45,\"deferred\":[],\"builds\":[\"ALTER TABLE `shop`.`_af_9_27d0fa1f_new` ALGORITHM=INPLACE, ADD KEY `n` (`n`)\"]}',NULL);
/*!40000 ALTER TABLE `job_control` ENABLE KEYS */;
UNLOCK TABLES;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `shop`;
DROP TABLE IF EXISTS `_af_11_47756525_old`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_af_11_47756525_old` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_af_11_47756525_old` WRITE;
/*!40000 ALTER TABLE `_af_11_47756525_old` DISABLE KEYS */;
INSERT INTO `_af_11_47756525_old` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `_af_11_47756525_old` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_af_12_11a24d87_new`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_af_12_11a24d87_new` (
  `id` int NOT NULL,
  `n` bigint DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_af_12_11a24d87_new` WRITE;
/*!40000 ALTER TABLE `_af_12_11a24d87_new` DISABLE KEYS */;
INSERT INTO `_af_12_11a24d87_new` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `_af_12_11a24d87_new` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_af_14_63622da5_new`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_af_14_63622da5_new` (
  `id` int NOT NULL,
  `n` bigint DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_af_14_63622da5_new` WRITE;
/*!40000 ALTER TABLE `_af_14_63622da5_new` DISABLE KEYS */;
INSERT INTO `_af_14_63622da5_new` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60);
/*!40000 ALTER TABLE `_af_14_63622da5_new` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_af_5_61d97dae_old`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_af_5_61d97dae_old` (
  `id` int NOT NULL,
  `n` bigint DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`),
  KEY `n_2` (`n`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_af_5_61d97dae_old` WRITE;
/*!40000 ALTER TABLE `_af_5_61d97dae_old` DISABLE KEYS */;
INSERT INTO `_af_5_61d97dae_old` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `_af_5_61d97dae_old` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_af_6_5c9ba75e_old0`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_af_6_5c9ba75e_old0` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_af_6_5c9ba75e_old0` WRITE;
/*!40000 ALTER TABLE `_af_6_5c9ba75e_old0` DISABLE KEYS */;
INSERT INTO `_af_6_5c9ba75e_old0` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `_af_6_5c9ba75e_old0` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `_af_7_dcbafff0_old`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `_af_7_dcbafff0_old` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `_af_7_dcbafff0_old` WRITE;
/*!40000 ALTER TABLE `_af_7_dcbafff0_old` DISABLE KEYS */;
INSERT INTO `_af_7_dcbafff0_old` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `_af_7_dcbafff0_old` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `a`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `a` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`),
  KEY `n_2` (`n`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `a` WRITE;
/*!40000 ALTER TABLE `a` DISABLE KEYS */;
INSERT INTO `a` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `a` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `b`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `b` (
  `id` int NOT NULL,
  `n` bigint DEFAULT NULL,
  `m` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `b` WRITE;
/*!40000 ALTER TABLE `b` DISABLE KEYS */;
INSERT INTO `b` VALUES (1,1,NULL),(2,2,NULL),(3,3,NULL),(4,4,NULL),(5,5,NULL),(6,6,NULL),(7,7,NULL),(8,8,NULL),(9,9,NULL),(10,10,NULL),(11,11,NULL),(12,12,NULL),(13,13,NULL),(14,14,NULL),(15,15,NULL),(16,16,NULL),(17,17,NULL),(18,18,NULL),(19,19,NULL),(20,20,NULL),(21,21,NULL),(22,22,NULL),(23,23,NULL),(24,24,NULL),(25,25,NULL),(26,26,NULL),(27,27,NULL),(28,28,NULL),(29,29,NULL),(30,30,NULL),(31,31,NULL),(32,32,NULL),(33,33,NULL),(34,34,NULL),(35,35,NULL),(36,36,NULL),(37,37,NULL),(38,38,NULL),(39,39,NULL),(40,40,NULL),(41,41,NULL),(42,42,NULL),(43,43,NULL),(44,44,NULL),(45,45,NULL),(46,46,NULL),(47,47,NULL),(48,48,NULL),(49,49,NULL),(50,50,NULL),(51,51,NULL),(52,52,NULL),(53,53,NULL),(54,54,NULL),(55,55,NULL),(56,56,NULL),(57,57,NULL),(58,58,NULL),(59,59,NULL),(60,60,NULL),(61,61,NULL),(62,62,NULL),(63,63,NULL),(64,64,NULL),(65,65,NULL),(66,66,NULL),(67,67,NULL),(68,68,NULL),(69,69,NULL),(70,70,NULL),(71,71,NULL),(72,72,NULL),(73,73,NULL),(74,74,NULL),(75,75,NULL),(76,76,NULL),(77,77,NULL),(78,78,NULL),(79,79,NULL),(80,80,NULL),(81,81,NULL),(82,82,NULL),(83,83,NULL),(84,84,NULL),(85,85,NULL),(86,86,NULL),(87,87,NULL),(88,88,NULL),(89,89,NULL),(90,90,NULL),(91,91,NULL),(92,92,NULL),(93,93,NULL),(94,94,NULL),(95,95,NULL),(96,96,NULL),(97,97,NULL),(98,98,NULL),(99,99,NULL),(100,100,NULL),(101,101,NULL),(102,102,NULL),(103,103,NULL),(104,104,NULL),(105,105,NULL),(106,106,NULL),(107,107,NULL),(108,108,NULL),(109,109,NULL),(110,110,NULL),(111,111,NULL),(112,112,NULL),(113,113,NULL),(114,114,NULL),(115,115,NULL),(116,116,NULL),(117,117,NULL),(118,118,NULL),(119,119,NULL),(120,120,NULL),(121,121,NULL),(122,122,NULL),(123,123,NULL),(124,124,NULL),(125,125,NULL),(126,126,NULL),(127,127,NULL),(128,128,NULL),(129,129,NULL),(130,130,NULL),(131,131,NULL),(132,132,NULL),(133,133,NULL),(134,134,NULL),(135,135,NULL),(136,136,NULL),(137,137,NULL),(138,138,NULL),(139,139,NULL),(140,140,NULL),(141,141,NULL),(142,142,NULL),(143,143,NULL),(144,144,NULL),(145,145,NULL),(146,146,NULL),(147,147,NULL),(148,148,NULL),(149,149,NULL),(150,150,NULL),(151,151,NULL),(152,152,NULL),(153,153,NULL),(154,154,NULL),(155,155,NULL),(156,156,NULL),(157,157,NULL),(158,158,NULL),(159,159,NULL),(160,160,NULL),(161,161,NULL),(162,162,NULL),(163,163,NULL),(164,164,NULL),(165,165,NULL),(166,166,NULL),(167,167,NULL),(168,168,NULL),(169,169,NULL),(170,170,NULL),(171,171,NULL),(172,172,NULL),(173,173,NULL),(174,174,NULL),(175,175,NULL),(176,176,NULL),(177,177,NULL),(178,178,NULL),(179,179,NULL),(180,180,NULL),(181,181,NULL),(182,182,NULL),(183,183,NULL),(184,184,NULL),(185,185,NULL),(186,186,NULL),(187,187,NULL),(188,188,NULL),(189,189,NULL),(190,190,NULL),(191,191,NULL),(192,192,NULL),(193,193,NULL),(194,194,NULL),(195,195,NULL),(196,196,NULL),(197,197,NULL),(198,198,NULL),(199,199,NULL),(200,200,NULL);
/*!40000 ALTER TABLE `b` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `c`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `c` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `c` WRITE;
/*!40000 ALTER TABLE `c` DISABLE KEYS */;
INSERT INTO `c` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `c` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `d`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `d` (
  `id` int NOT NULL,
  `n` int DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `d` WRITE;
/*!40000 ALTER TABLE `d` DISABLE KEYS */;
INSERT INTO `d` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `d` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `f`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `f` (
  `id` int NOT NULL,
  `n` bigint DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `n` (`n`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `f` WRITE;
/*!40000 ALTER TABLE `f` DISABLE KEYS */;
INSERT INTO `f` VALUES (1,1),(2,2),(3,3),(4,4),(5,5),(6,6),(7,7),(8,8),(9,9),(10,10),(11,11),(12,12),(13,13),(14,14),(15,15),(16,16),(17,17),(18,18),(19,19),(20,20),(21,21),(22,22),(23,23),(24,24),(25,25),(26,26),(27,27),(28,28),(29,29),(30,30),(31,31),(32,32),(33,33),(34,34),(35,35),(36,36),(37,37),(38,38),(39,39),(40,40),(41,41),(42,42),(43,43),(44,44),(45,45),(46,46),(47,47),(48,48),(49,49),(50,50),(51,51),(52,52),(53,53),(54,54),(55,55),(56,56),(57,57),(58,58),(59,59),(60,60),(61,61),(62,62),(63,63),(64,64),(65,65),(66,66),(67,67),(68,68),(69,69),(70,70),(71,71),(72,72),(73,73),(74,74),(75,75),(76,76),(77,77),(78,78),(79,79),(80,80),(81,81),(82,82),(83,83),(84,84),(85,85),(86,86),(87,87),(88,88),(89,89),(90,90),(91,91),(92,92),(93,93),(94,94),(95,95),(96,96),(97,97),(98,98),(99,99),(100,100),(101,101),(102,102),(103,103),(104,104),(105,105),(106,106),(107,107),(108,108),(109,109),(110,110),(111,111),(112,112),(113,113),(114,114),(115,115),(116,116),(117,117),(118,118),(119,119),(120,120),(121,121),(122,122),(123,123),(124,124),(125,125),(126,126),(127,127),(128,128),(129,129),(130,130),(131,131),(132,132),(133,133),(134,134),(135,135),(136,136),(137,137),(138,138),(139,139),(140,140),(141,141),(142,142),(143,143),(144,144),(145,145),(146,146),(147,147),(148,148),(149,149),(150,150),(151,151),(152,152),(153,153),(154,154),(155,155),(156,156),(157,157),(158,158),(159,159),(160,160),(161,161),(162,162),(163,163),(164,164),(165,165),(166,166),(167,167),(168,168),(169,169),(170,170),(171,171),(172,172),(173,173),(174,174),(175,175),(176,176),(177,177),(178,178),(179,179),(180,180),(181,181),(182,182),(183,183),(184,184),(185,185),(186,186),(187,187),(188,188),(189,189),(190,190),(191,191),(192,192),(193,193),(194,194),(195,195),(196,196),(197,197),(198,198),(199,199),(200,200);
/*!40000 ALTER TABLE `f` ENABLE KEYS */;
UNLOCK TABLES;
DROP TABLE IF EXISTS `t`;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!50503 SET character_set_client = utf8mb4 */;
CREATE TABLE `t` (
  `id` int DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
/*!40101 SET character_set_client = @saved_cs_client */;

LOCK TABLES `t` WRITE;
/*!40000 ALTER TABLE `t` DISABLE KEYS */;
/*!40000 ALTER TABLE `t` ENABLE KEYS */;
UNLOCK TABLES;
/*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40014 SET UNIQUE_CHECKS=@OLD_UNIQUE_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
/*!40101 SET CHARACTER_SET_RESULTS=@OLD_CHARACTER_SET_RESULTS */;
/*!40101 SET COLLATION_CONNECTION=@OLD_COLLATION_CONNECTION */;
/*!40111 SET SQL_NOTES=@OLD_SQL_NOTES */;

