-- CreateEnum
CREATE TYPE "TokenScope" AS ENUM ('read', 'chat', 'manage', 'admin');

-- CreateEnum
CREATE TYPE "UsageGrain" AS ENUM ('detail', 'agent', 'member', 'team');

-- DropIndex
DROP INDEX "Thread_agentId_name_key";

-- AlterTable
ALTER TABLE "AccountLink" ADD COLUMN     "clearsTotp" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Agent" ADD COLUMN     "grants" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "halt" JSONB;

-- AlterTable
ALTER TABLE "Member" ADD COLUMN     "caps" JSONB;

-- AlterTable
ALTER TABLE "Node" ADD COLUMN     "grants" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "halt" JSONB;

-- AlterTable
ALTER TABLE "Provider" ADD COLUMN     "grants" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "Team" ADD COLUMN     "auditDays" INTEGER,
ADD COLUMN     "caps" JSONB,
ADD COLUMN     "halt" JSONB,
ADD COLUMN     "memberCaps" JSONB,
ADD COLUMN     "requireApproval" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "requireSandbox" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "restrictNetwork" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "ssoRole" "Role";

-- AlterTable
ALTER TABLE "Thread" ADD COLUMN     "shared" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "budgetFault" TEXT;

-- AlterTable
ALTER TABLE "UsageRecord" ADD COLUMN     "assumed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "emailUnproven" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "recoveryHashes" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "sealedTotp" TEXT,
ADD COLUMN     "totpStep" INTEGER;

-- CreateTable
CREATE TABLE "Identity" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Identity_pkey" PRIMARY KEY ("issuer","subject")
);

-- CreateTable
CREATE TABLE "SharedFolder" (
    "teamId" TEXT NOT NULL,
    "nodeId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "grants" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "SharedFolder_pkey" PRIMARY KEY ("nodeId","path")
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "teamId" TEXT NOT NULL,
    "providerId" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "input" DOUBLE PRECISION NOT NULL,
    "output" DOUBLE PRECISION NOT NULL,
    "cacheRead" DOUBLE PRECISION NOT NULL,
    "cacheWrite" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "ModelPrice_pkey" PRIMARY KEY ("providerId","model")
);

-- CreateTable
CREATE TABLE "Secret" (
    "id" TEXT NOT NULL,
    "teamId" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "grants" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "name" TEXT NOT NULL,
    "sealedValue" TEXT,
    "hosts" TEXT[],
    "version" INTEGER NOT NULL DEFAULT 1,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "changedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Secret_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AgentSecret" (
    "teamId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "secretId" TEXT NOT NULL,

    CONSTRAINT "AgentSecret_pkey" PRIMARY KEY ("agentId","secretId")
);

-- CreateTable
CREATE TABLE "FormerMember" (
    "teamId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "email" TEXT NOT NULL,

    CONSTRAINT "FormerMember_pkey" PRIMARY KEY ("teamId","userId")
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL,
    "teamId" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "inviterId" TEXT NOT NULL,
    "inviterName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "usedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Invitation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" TEXT NOT NULL,
    "teamId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "scope" "TokenScope" NOT NULL,
    "tokenHash" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "lastUsedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DeletedThread" (
    "id" TEXT NOT NULL,
    "teamId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DeletedThread_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "UsageDay" (
    "teamId" TEXT NOT NULL,
    "grain" "UsageGrain" NOT NULL,
    "day" DATE NOT NULL,
    "userId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "agentName" TEXT NOT NULL,
    "providerName" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "calls" INTEGER NOT NULL DEFAULT 0,
    "unpricedCalls" INTEGER NOT NULL DEFAULT 0,
    "inputTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "outputTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "cacheReadTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "cacheWriteTokens" DOUBLE PRECISION NOT NULL DEFAULT 0,
    "costUsd" DECIMAL(18,9) NOT NULL DEFAULT 0,

    CONSTRAINT "UsageDay_pkey" PRIMARY KEY ("teamId","grain","userId","day","agentId","agentName","providerName","model")
);

-- CreateTable
CREATE TABLE "Reservation" (
    "id" TEXT NOT NULL,
    "teamId" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "agentId" TEXT NOT NULL,
    "agentName" TEXT NOT NULL,
    "turnId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "providerName" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "usd" DECIMAL(18,9),
    "terms" JSONB NOT NULL,
    "heldUntil" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Reservation_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Identity_userId_idx" ON "Identity"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Secret_teamId_name_key" ON "Secret"("teamId", "name");

-- CreateIndex
CREATE INDEX "AgentSecret_secretId_idx" ON "AgentSecret"("secretId");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_tokenHash_key" ON "Invitation"("tokenHash");

-- CreateIndex
CREATE INDEX "Invitation_email_idx" ON "Invitation"("email");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_tokenHash_key" ON "ApiToken"("tokenHash");

-- CreateIndex
CREATE INDEX "ApiToken_teamId_userId_idx" ON "ApiToken"("teamId", "userId");

-- CreateIndex
CREATE INDEX "Reservation_teamId_idx" ON "Reservation"("teamId");

-- CreateIndex
CREATE INDEX "AuditEntry_teamId_action_at_id_idx" ON "AuditEntry"("teamId", "action", "at", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_teamId_actorId_at_id_idx" ON "AuditEntry"("teamId", "actorId", "at", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_teamId_target_at_id_idx" ON "AuditEntry"("teamId", "target", "at", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Thread_agentId_name_ownerId_key" ON "Thread"("agentId", "name", "ownerId");

-- CreateIndex
CREATE INDEX "UsageRecord_teamId_userId_at_id_idx" ON "UsageRecord"("teamId", "userId", "at", "id");

-- CreateIndex
CREATE INDEX "UsageRecord_teamId_agentName_at_id_idx" ON "UsageRecord"("teamId", "agentName", "at", "id");

-- AddForeignKey
ALTER TABLE "Identity" ADD CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SharedFolder" ADD CONSTRAINT "SharedFolder_nodeId_fkey" FOREIGN KEY ("nodeId") REFERENCES "Node"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ModelPrice" ADD CONSTRAINT "ModelPrice_providerId_fkey" FOREIGN KEY ("providerId") REFERENCES "Provider"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Secret" ADD CONSTRAINT "Secret_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentSecret" ADD CONSTRAINT "AgentSecret_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentSecret" ADD CONSTRAINT "AgentSecret_secretId_fkey" FOREIGN KEY ("secretId") REFERENCES "Secret"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FormerMember" ADD CONSTRAINT "FormerMember_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Invitation" ADD CONSTRAINT "Invitation_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_teamId_userId_fkey" FOREIGN KEY ("teamId", "userId") REFERENCES "Member"("teamId", "userId") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DeletedThread" ADD CONSTRAINT "DeletedThread_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "UsageDay" ADD CONSTRAINT "UsageDay_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Reservation" ADD CONSTRAINT "Reservation_teamId_fkey" FOREIGN KEY ("teamId") REFERENCES "Team"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Sum the usage that was recorded before there were daily sums.
INSERT INTO "UsageDay" ("teamId", grain, day, "userId", "agentId", "agentName", "providerName", model, calls,
    "unpricedCalls", "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens", "costUsd")
SELECT "teamId", grain, (at AT TIME ZONE 'UTC')::date,
    CASE WHEN grain IN ('agent', 'team') THEN '' ELSE "userId" END,
    CASE WHEN grain IN ('member', 'team') THEN '' ELSE "agentId" END,
    CASE WHEN grain IN ('member', 'team') THEN '' ELSE "agentName" END,
    CASE WHEN grain IN ('member', 'team') THEN '' ELSE "providerName" END,
    CASE WHEN grain IN ('member', 'team') THEN '' ELSE model END,
    count(*), count(*) - count("costUsd"), sum("inputTokens"), sum("outputTokens"),
    sum("cacheReadTokens"), sum("cacheWriteTokens"), coalesce(sum("costUsd"), 0)
FROM "UsageRecord", unnest(ARRAY['detail', 'agent', 'member', 'team']::"UsageGrain"[]) AS grain
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8;
