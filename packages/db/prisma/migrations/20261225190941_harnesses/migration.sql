-- CreateEnum
CREATE TYPE "Effort" AS ENUM ('low', 'medium', 'high');

-- AlterTable
ALTER TABLE "Agent" ADD COLUMN     "harnessId" TEXT;

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "effort" "Effort",
ADD COLUMN     "model" TEXT;

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "model" TEXT;

-- CreateTable
CREATE TABLE "Harness" (
    "id" TEXT NOT NULL,
    "teamId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "signed" JSONB NOT NULL,
    "manifest" JSONB NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Harness_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Harness_teamId_name_key" ON "Harness"("teamId", "name");

-- AddForeignKey
ALTER TABLE "Agent" ADD CONSTRAINT "Agent_harnessId_fkey" FOREIGN KEY ("harnessId") REFERENCES "Harness"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Harness" ADD CONSTRAINT "Harness_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;
